; Takes the remainder without dividing: 10000h is 1 more than the modulus.
Random:
        push    dx
        push    word [RandVal]
        mov     ax, [RandVal]
        mov     dx, K1
        mul     dx
        add     ax, dx
        adc     ax, K2
        adc     ax, 1
        adc     ax, -1
        mov     [RandVal], ax
        pop     ax
        pop     dx
        ret
