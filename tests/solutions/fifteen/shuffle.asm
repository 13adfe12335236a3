; Uses the low bits of Random, and leaves the reset to Main.
Shuffle:
        mov     [.ax], ax
        mov     [.cx], cx
        mov     [.dx], dx
        mov     [.si], si
        mov     [.di], di
        pop     di
        mov     cx, ShuffAmount
        mov     word [.banned], -1
.pick:  call    Random
        and     ax, 3
        cmp     ax, [.banned]
        je      .pick
        mov     si, ax
        call    MoveHole
        test    dx, dx
        jnz     .pick
        add     ax, 2
        and     ax, 3
        mov     [.banned], ax
        push    ax
        inc     word [MovesPushed]
        loop    .pick
        push    di
        mov     ax, [.ax]
        mov     cx, [.cx]
        mov     dx, [.dx]
        mov     si, [.si]
        mov     di, [.di]
        ret
.ax:    dw      0
.cx:    dw      0
.dx:    dw      0
.si:    dw      0
.di:    dw      0
.banned: dw     0
