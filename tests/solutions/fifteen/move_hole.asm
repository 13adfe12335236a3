; Checks the edges with arithmetic, waits before it draws, and lets the tile
; smear until the slide is over.
MoveHole:
        push    ax
        push    bx
        push    cx
        push    di
        mov     dx, 1
        mov     di, [HolePtr]
        mov     ax, di
        and     al, [.mask + si]
        cmp     al, [.edge + si]
        je      .done
        mov     al, [.delta + si]
        cbw
        add     ax, di
        mov     [HolePtr], ax
        mov     bx, ax
        mov     dl, 0
        xchg    dl, [Board + bx]
        mov     [Board + di], dl

        mov     cl, 4
        div     cl
        mov     cx, ax
        mov     al, TILE_HEIGHT * COLUMNS / TILE_WIDTH
        mul     cl
        add     al, ch
        mov     cl, 2 * TILE_WIDTH
        mul     cl
        add     ax, AT(BOARD_ROW, BOARD_COLUMN)
        mov     di, ax
        mov     bx, si
        mov     ax, [.step + bx + si]
        mov     bx, di
        xchg    ax, dx
        mov     cx, si
        and     cx, 1
        add     cx, TILE_HEIGHT
.slide: call    Delay
        add     bx, dx
        call    DrawTile
        loop    .slide

        xor     ax, ax
        mov     dx, TILE_HEIGHT
.erase: mov     cx, TILE_WIDTH
        rep stosw
        add     di, ROW_BYTES - 2 * TILE_WIDTH
        dec     dx
        jnz     .erase
.done:  pop     di
        pop     cx
        pop     bx
        pop     ax
        ret
.mask:  db      12, 3, 12, 3
.edge:  db      0, 3, 12, 0
.delta: db      -4, 1, 4, -1
.step:  dw      ROW_BYTES, -2, -ROW_BYTES, 2
