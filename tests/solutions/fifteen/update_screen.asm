; Writes leading zeros, from right to left.
UpdateScreen:
        push    ax
        push    cx
        push    dx
        push    di
        mov     ax, [Moves]
        mov     di, AT(MOVES_ROW, MOVES_COLUMN + 2)
        mov     cx, 3
        call    .number
        mov     al, [DelayC]
        cbw
        mov     di, AT(DELAY_ROW, DELAY_COLUMN + 1)
        mov     cx, 2
        call    .number
        pop     di
        pop     dx
        pop     cx
        pop     ax
        ret
.number:
        xor     dx, dx
        div     word [.ten]
        add     dl, '0'
        mov     [es:di], dl
        sub     di, 2
        loop    .number
        ret
.ten:   dw      10
