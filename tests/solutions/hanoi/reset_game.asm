; These solutions follow the assignment alone: they call no helper, and keep
; only the registers that they must.

; Builds the mask a bit at a time, and leaves Moves to Main.
ResetGame:
        mov     cx, [Tiers]
        xor     si, si
        mov     [Truck], si
        mov     [Recept], si
.tier:  stc
        rcl     si, 1
        loop    .tier
        mov     [Bakery], si
        ret
