; File control blocks: parsing, records, searching, renaming and deleting.
%include "check.inc"
FCB     equ     buffer + 200h

%macro PARSE 3.nolist                   ; the status, the options and the text
        LOAD    si, %3
        mov     di, FCB
        GIVES   %1, 2900h + %2
%endmacro

        PARSE   1, 1, " ; ab*.t?t rest"
        HOLDS   FCB, 0, "AB??????T?T"
        HOLDS   si, " rest"
        PARSE   0, 0Eh, "new"
        HOLDS   FCB, 0, "NEW     T?T"
        PARSE   0FFh, 0, "q:x"
        PARSE   0, 0, "data.bin"
        GIVES   0FFh, 0F00h, 0, 0, FCB
        GIVES   0, 1600h, 0, 0, FCB
        EXPECT  word [FCB + 0Eh], 128
        mov     word [FCB + 0Eh], 4
        mov     byte [FCB + 20h], 0
        DOS     1A00h, 0, 0, "abcdefghij"
        GIVES   0, 1500h, 0, 0, FCB
        EXPECT  byte [FCB + 20h], 1
        mov     word [FCB + 23h], 0
        DOS     2400h, 0, 0, FCB
        GIVES   0, 2800h, 0, 2, FCB
        EXPECT  word [FCB + 21h], 3
        EXPECT  word [FCB + 10h], 12
        GIVES   0, 1000h, 0, 0, FCB

        DOS     1A00h, 0, 0, buffer
        GIVES   0, 0F00h, 0, 0, FCB
        mov     word [FCB + 0Eh], 5
        mov     word [FCB + 21h], 1
        GIVES   0, 2100h, 0, 0, FCB
        HOLDS   buffer, "bcdef"
        EXPECT  word [FCB + 21h], 1
        GIVES   3, 2700h, 0, 9, FCB
        EXPECT  cx, 2
        HOLDS   buffer, "bcdefgh", 0, 0, 0
        GIVES   1, 1400h, 0, 0, FCB
        mov     word [FCB + 21h], 2     ; writing no records sets the size
        GIVES   0, 2800h, 0, 0, FCB
        GIVES   0, 1000h, 0, 0, FCB
        PARSE   0, 0, "data.bin"
        mov     word [FCB + 0Eh], 3
        GIVES   0, 2300h, 0, 0, FCB
        EXPECT  word [FCB + 21h], 4

        MAKE_FILE "more.bin", "x"
        PARSE   1, 0, "*.bin"
        LOAD    si, "*.old"
        mov     di, FCB + 10h
        DOS     2900h
        GIVES   0, 1700h, 0, 0, FCB
        PARSE   1, 0, "*.old"
        GIVES   0, 1100h, 0, 0, FCB
        HOLDS   buffer + 1, "DATA    OLD", 20h
        EXPECT  word [buffer + 1Dh], 10
        GIVES   0, 1200h, 0, 0, FCB
        HOLDS   buffer + 1, "MORE    OLD"
        GIVES   0FFh, 1200h, 0, 0, FCB
        GIVES   0, 1300h, 0, 0, FCB
        GIVES   0FFh, 1300h, 0, 0, FCB

        SUCCEEDS 3900h, 0, 0, "sub.old"
        GIVES   0FFh, 1100h, 0, 0, FCB
        mov     byte [FCB - 7], 0FFh
        mov     byte [FCB - 1], 10h
        GIVES   0, 1100h, 0, 0, FCB - 7
        HOLDS   buffer + 8, "SUB     OLD", 10h
        PASS
