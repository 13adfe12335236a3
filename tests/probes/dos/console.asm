; The character functions, line input, and Ctrl-C.
%include "check.inc"
        GIVES   0, 0B00h
        GIVES   0, 0600h, 0, 0, 0FFh
        REQUIRE z
        TYPE    'a', 3B00h, 3, 3
        GIVES   0FFh, 0B00h
        GIVES   'a', 0100h
        GIVES   0, 0800h
        GIVES   3Bh, 0800h
        GIVES   3, 0700h
        GIVES   3, 0600h, 0, 0, 0FFh
        REQUIRE nz
        TYPE    'x'
        GIVES   0, 0C06h, 0, 0, 0FFh
        GIVES   ' ', 0200h, 0, 0, 9
        GIVES   '$', 0900h, 0, 0, "|$"

        mov     word [buffer], 4
        TYPE    '1', '2', '3', '4', '5', 13
        DOS     0A00h, 0, 0, buffer
        HOLDS   buffer, 4, 3, "123", 13
        TYPE    'x', 8, 'y', 3D00h, 13  ; F3 copies the rest of the last line
        DOS     0A00h, 0, 0, buffer
        HOLDS   buffer, 4, 3, "y23", 13

        TYPE    'h', 'i', 13, 1Ah, 13   ; handle 2 reads the keyboard, a line at a time
        SUCCEEDS 3F00h, 2, 3, buffer
        HOLDS   buffer, "hi", 13
        SUCCEEDS 3F00h, 2, 9, buffer
        EXPECT  ax, 1
        SUCCEEDS 3F00h, 2, 9, buffer
        EXPECT  ax, 0
        SUCCEEDS 4400h, 2
        or      dl, 60h                 ; raw, and no longer at its end
        xor     dh, dh
        SUCCEEDS 4401h, 2
        TYPE    3, 8
        SUCCEEDS 3F00h, 2, 2, buffer
        HOLDS   buffer, 3, 8
        SUCCEEDS 4401h, 2, 0, 0D3h

        mov     bp, sp
        DOS     2523h, 0, 0, by_iret
        TYPE    3, 'b'
        GIVES   'b', 0800h
        DOS     2523h, 0, 0, by_retf
        TYPE    3, 'c'
        GIVES   'c', 0800h
        EXPECT  byte [breaks], 2
        cmp     sp, bp
        REQUIRE e
        PASS

by_iret:
        inc     byte [cs:breaks]
        iret
by_retf:
        inc     byte [cs:breaks]
        clc
        retf
breaks: db      0
