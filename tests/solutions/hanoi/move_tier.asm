; Compares whole piles, complains and beeps through DOS, and draws nothing.
MoveTier:
        add     si, si
        add     di, di
        mov     cx, [Bakery + si]
        cmp     cx, [Bakery + di]
        jbe     .refuse
        mov     bp, 1
.find:  shr     cx, 1
        jz      .found
        add     bp, bp
        jmp     .find
.found: sub     [Bakery + si], bp
        add     [Bakery + di], bp
        inc     word [Moves]
        mov     ax, 1
        ret
.refuse:
        mov     ah, 2
        xor     bh, bh
        mov     dx, MESSAGE_ROW << 8
        int     10h
        mov     ah, 9
        mov     dx, .text
        int     21h
        xor     ax, ax
        ret
.text:  db      "Invalid move", 7, "$"
