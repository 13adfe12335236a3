; Makes one move, slips its opposite under the return address, and starts again.
CheckMove:
        push    si                      ; becomes the return address
        push    bp
        push    si
        push    dx
        push    cx
        mov     bp, sp
        mov     dx, [HolePtr]
        cmp     ax, dx
        je      .none
        mov     cx, dx
        xor     cx, ax
        mov     si, 3
        cmp     cx, 4
        jb      .way
        xor     si, si
        test    cl, 3
        jnz     .none
.way:   cmp     ax, dx
        jb      .move
        xor     si, 2
.move:  call    MoveHole
        inc     word [Moves]
        inc     word [MovesPushed]
        call    UpdateScreen
        xor     si, 2
        xchg    si, [bp + 10]
        mov     [bp + 8], si
        pop     cx
        pop     dx
        pop     si
        pop     bp
        jmp     CheckMove
.none:  pop     cx
        pop     dx
        pop     si
        pop     bp
        pop     si
        ret
