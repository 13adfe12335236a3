; The clock, vectors, settings, the country, and the environment.
%include "check.inc"
        GIVES   0FFh, 2B00h, 0, 1999, 021Dh
        GIVES   0FFh, 2B00h, 0, 1979, 0101h
        GIVES   0FFh, 2D00h, 0, 1800h, 0
        GIVES   0, 2B00h, 0, 2000, 021Dh
        GIVES   0, 2D00h, 0, 0C22h, 3800h
        GIVES   2, 2A00h                ; a Tuesday
        EXPECT  cx, 2000
        EXPECT  dx, 021Dh
        DOS     2C00h
        EXPECT  cx, 0C22h
        SUCCEEDS 3C00h, 0, 0, "now"     ; files get the emulated time
        SUCCEEDS 5700h, 5
        EXPECT  dx, 20 << 9 | 2 << 5 | 29
        and     cl, 0E0h
        EXPECT  cx, 12 << 11 | 34 << 5

        DOS     2560h, 0, 0, 1234h
        DOS     3560h
        EXPECT  bx, 1234h
        DOS     3301h, 0, 0, 1
        DOS     3300h, 0, 0, 0
        EXPECT  dl, 1
        DOS     3301h, 0, 0, 0
        DOS     2E01h
        GIVES   1, 5400h
        DOS     3700h
        EXPECT  dl, '/'
        DOS     3600h, 0, 0, 0
        EXPECT  cx, 512
        DOS     3600h, 0, 0, 17
        EXPECT  ax, 0FFFFh
        GIVES   0, 1800h
        mov     ax, 4300h               ; no XMS
        int     2Fh
        EXPECT  al, 0

        SUCCEEDS 3800h, 0, 0, buffer
        EXPECT  bx, 1
        HOLDS   buffer, 0, 0, "$"
        mov     al, 84h
        call    far [buffer + 12h]
        EXPECT  al, 8Eh
        SUCCEEDS 6520h, 0, 0, 81h
        EXPECT  dl, 9Ah
        SUCCEEDS 6601h
        EXPECT  bx, 437

        mov     ds, [2Ch]
        xor     si, si
.skip:  inc     si
        cmp     word [si - 1], 0
        jne     .skip
        EXPECT  word [si + 1], 1
        add     si, 4
        HOLDS   si, ":\SYSTEM.COM", 0
        PASS
