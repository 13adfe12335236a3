; Reads the moves in place, and drops them all as it returns.
AutoSolve:
        push    bp
        push    dx
        push    si
        mov     bp, sp
        add     bp, 6
        mov     si, [bp]
        mov     [.back], si
.undo:  cmp     word [MovesPushed], 0
        je      .done
        add     bp, 2
        mov     si, [bp]
        call    MoveHole
        dec     word [MovesPushed]
        inc     word [Moves]
        call    UpdateScreen
        test    ax, ax
        jnz     .undo
.done:  mov     si, [.back]
        mov     [bp], si
        mov     [.top], bp
        pop     si
        pop     dx
        pop     bp
        mov     sp, [.top]
        ret
.back:  dw      0
.top:   dw      0
