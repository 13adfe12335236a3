; Paints each row in one pass, with spaces on a blue background for cake.
ReDrawScreen:
        mov     ax, [Moves]
        mov     di, AT(COUNTER_ROW, MOVES_COLUMN + 3)
        mov     cx, 4
        mov     bx, 10
.digit: xor     dx, dx
        div     bx
        add     dl, '0'
        mov     [es:di], dl
        sub     di, 2
        loop    .digit

        xor     si, si
        mov     bp, AT(CAKE_BOTTOM_ROW, BAKERY_CENTRE - MAX_TIERS)
.pile:  mov     di, bp
        mov     dx, [Bakery + si]
        mov     bx, [Tiers]
        inc     bx
.row:   dec     bx                      ; half the next tier's width, if positive
        jle     .paint
        shr     dx, 1
        jnc     .row
.paint: mov     cx, -MAX_TIERS
.cell:  mov     ax, cx
        test    ax, ax
        jns     .distance
        neg     ax
.distance:
        cmp     ax, bx
        mov     ax, BACKGROUND
        jg      .store
        test    bx, bx
        jz      .store
        mov     ah, 10h
.store: stosw
        inc     cx
        cmp     cx, MAX_TIERS
        jle     .cell
        sub     di, ROW_BYTES + 2 * (2 * MAX_TIERS + 1)
        cmp     di, AT(CAKE_TOP_ROW, 0)
        jae     .row
        add     bp, 2 * LOCATION_PITCH
        add     si, 2
        cmp     si, 6
        jb      .pile
        ret
