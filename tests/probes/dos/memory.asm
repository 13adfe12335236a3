; Memory blocks: their headers, the three strategies, and a broken chain.
%include "check.inc"
%macro FREE 1.nolist
        mov     es, %1
        SUCCEEDS 4900h
%endmacro

        FAILS   8, 4800h, 1000h         ; a .COM owns all of memory
        SHRINK
        mov     bp, cs
        lea     ax, [bp - 1]
        mov     es, ax
        EXPECT  byte [es:0], 'M'
        EXPECT  [es:1], bp
        EXPECT  word [es:3], 1000h
        FAILS   8, 4800h, 0FFFFh
        lea     ax, [bp + 1001h]
        add     ax, bx
        EXPECT  ax, [2]

        DOS     5200h                   ; the chain leads to the top of memory
        mov     ax, [es:bx - 2]
.walk:  mov     es, ax
        stc
        adc     ax, [es:3]
        cmp     byte [es:0], 'M'
        je      .walk
        EXPECT  byte [es:0], 'Z'
        EXPECT  ax, [2]

        SUCCEEDS 4800h, 800h            ; makes a large hole and a small one
        mov     si, ax
        SUCCEEDS 4800h, 100h
        SUCCEEDS 4800h, 200h
        mov     di, ax
        SUCCEEDS 4800h, 100h
        FREE    si
        FREE    di
        SUCCEEDS 4800h, 200h
        EXPECT  ax, si
        FREE    si
        SUCCEEDS 5801h, 1
        SUCCEEDS 4800h, 200h
        EXPECT  ax, di
        SUCCEEDS 5801h, 2
        SUCCEEDS 4800h, 200h
        add     ax, 200h
        EXPECT  ax, [2]
        SUCCEEDS 5801h, 0

        mov     es, bp                  ; grows into the hole, and no further
        FAILS   8, 4A00h, 2000h
        EXPECT  bx, 1801h
        mov     byte [9000h], 0
        lea     ax, [bp + 901h]
        mov     es, ax
        FAILS   9, 4900h
        dec     di
        mov     es, di
        mov     byte [es:0], 'X'
        FAILS   7, 4800h, 1
        mov     byte [es:0], 'M'
        PASS
