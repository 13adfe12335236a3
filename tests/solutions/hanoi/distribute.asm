; Takes remainders of a generator of its own, and leaves Moves to Main.
Distribute:
        xor     ax, ax
        mov     [Bakery], ax
        mov     [Truck], ax
        mov     [Recept], ax
        mov     cx, [Tiers]
.tier:  shl     word [Bakery], 1
        shl     word [Truck], 1
        shl     word [Recept], 1
        mov     ax, 16807
        mul     word [.seed]
        mov     bp, 65521
        div     bp
        mov     [.seed], dx
        mov     ax, dx
        xor     dx, dx
        mov     bp, 3
        div     bp
        mov     di, dx
        add     di, di
        inc     word [Bakery + di]
        loop    .tier
        ret
.seed:  dw      291
