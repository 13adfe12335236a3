; Mode 13h: pixels, text, the DAC, and the beam's timing.
%include "check.inc"
        SERVICE 10h, 0013h
        mov     ax, 0A000h
        mov     es, ax
        SERVICE 10h, 0C85h, 0, 10, 2
        CHECK   [es:2 * 320 + 10], 85h
        SERVICE 10h, 0200h, 0, 0, 0102h
        SERVICE 10h, 09DBh, 0009h, 1
        CHECK   [es:15 * 320 + 23], 0009h

        SERVICE 10h, 1015h, 80          ; a pale blue of the standard palette
        CHECK   cx, 2D3Fh
        OUTPUT  3C8h, 0FFh
        OUTPUT  3C9h, 1
        OUTPUT  3C9h, 2
        OUTPUT  3C9h, 0FFh
        OUTPUT  3C9h, 4                 ; on to colour 0
        OUTPUT  3C9h, 5
        OUTPUT  3C9h, 6
        SERVICE 10h, 1015h, 0FFh
        CHECK   cx, 023Fh
        OUTPUT  3C7h, 0
        INPUT   3C9h
        CHECK   ax, 4

        cli
        mov     dx, 3DAh
.start: in      al, dx
        test    al, 8
        jz      .start
.end:   in      al, dx
        test    al, 8
        jnz     .end
        xor     cx, cx
.line:  mov     ah, al                  ; count the lines of one frame
        in      al, dx
        not     ah
        and     ah, al
        shr     ah, 1
        adc     cx, 0
        test    al, 8
        jz      .line
        sti
        CHECK   cx, 400
        SERVICE 10h, 0003h
        jmp     finish
