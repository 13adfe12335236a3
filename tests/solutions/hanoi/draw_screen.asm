; Takes artistic freedom: solid tiers, numbers with leading zeros, no stands.
DrawScreen:
        xor     di, di
        mov     ax, BACKGROUND
        mov     cx, ROWS * COLUMNS
        rep stosw
        mov     si, .texts
.text:  lodsw
        xchg    ax, di
        lodsb
        mov     ah, al
.char:  lodsb
        stosw
        cmp     byte [si], '$'
        jne     .char
        inc     si
        cmp     si, .end
        jb      .text
        mov     ax, [Moves]
        mov     di, AT(COUNTER_ROW, MOVES_COLUMN + 3)
        call    .number
        mov     ax, [Tiers]
        mov     di, AT(COUNTER_ROW, TIERS_COLUMN + 3)
        call    .number

        xor     si, si
        mov     bp, AT(CAKE_BOTTOM_ROW, BAKERY_CENTRE)
.pile:  push    bp
        mov     dx, [Bakery + si]
        mov     bx, [Tiers]
.tier:  shr     dx, 1
        jnc     .absent
        mov     cx, bx
        add     cx, cx
        mov     di, bp
        sub     di, cx
        inc     cx
        mov     ax, CELL(FULL_BLOCK, 79h)
        rep stosw
        sub     bp, ROW_BYTES
.absent:
        dec     bx
        jnz     .tier
        pop     bp
        add     bp, 2 * LOCATION_PITCH
        add     si, 2
        cmp     si, 6
        jb      .pile
        ret

.number:
        mov     cx, 4
        mov     bx, 10
.digit: xor     dx, dx
        div     bx
        add     dx, CELL('0', COUNTER_COLOUR)
        mov     [es:di], dx
        sub     di, 2
        loop    .digit
        ret

%macro text 4
        dw      AT(%1, %2)
        db      %3, %4, '$'
%endmacro
.texts: text    2, 1, 4Eh, "Quit        "
        text    2, 14, 4Eh, "Reset Game  "
        text    2, 27, 4Eh, "Distribute  "
        text    2, 40, 4Eh, "More Tiers  "
        text    2, 53, 4Eh, "Less Tiers  "
        text    2, 66, 4Eh, "AutoSolve   "
        text    4, 15, 70h, "Moves:"
        text    4, 50, 70h, "Tiers:"
        text    20, 9, 70h, "Bakery"
        text    20, 31, 70h, "Delivery Van"
        text    20, 57, 70h, "Reception"
.end:
