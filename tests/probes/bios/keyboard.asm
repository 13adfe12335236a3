; A handler that reads port 60h and chains, the INT 15h hook, and Ctrl-Break.
;> wait
;> key A up x y
;> key ctrl+break
%include "check.inc"
        HOOK    09h, on_key, old_key
        HOOK    15h, on_system, old_system
        HOOK    1Bh, on_break, old_break
        SERVICE 16h, 1000h
        CHECK   ax, 1E41h
        SERVICE 16h, 1000h
        CHECK   ax, 48E0h
        SERVICE 16h, 0000h              ; the hook has dropped x, and turned y into z
        CHECK   ax, 2C7Ah
        SERVICE 16h, 0000h
        CHECK   ax, 0
        CHECK   [breaks], 1
        SERVICE 16h, 0200h
        CHECK   ax, 0204h
        mov     si, codes
        mov     di, expected
        mov     cx, codes - expected
        repe    cmpsb
        CHECK_FLAG z
        SWAP_VECTOR 09h, old_key
        SWAP_VECTOR 15h, old_system
        SWAP_VECTOR 1Bh, old_break
        jmp     finish

on_key: push    ax
        push    bx
        in      al, 60h
        mov     bx, [cs:next]
        mov     [cs:bx], al
        inc     word [cs:next]
        pop     bx
        pop     ax
        jmp     far [cs:old_key]

on_system:
        cmp     ax, 4F2Dh
        jne     .keep
        clc
        retf    2
.keep:  cmp     ax, 4F15h
        jne     .chain
        mov     al, 2Ch
.chain: jmp     far [cs:old_system]

on_break:
        inc     word [cs:breaks]
        iret

old_key:        dd      0
old_system:     dd      0
old_break:      dd      0
breaks:         dw      0
next:           dw      codes
expected:       db      2Ah, 1Eh, 9Eh, 0AAh, 0E0h, 48h, 0E0h, 0C8h
codes:          times 64 db 0
