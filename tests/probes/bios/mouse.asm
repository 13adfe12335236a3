; A mouse handler set without a reset, which changes every register.
;> wait
;> click 10 5
;> click 79 24 right
;> key enter
%include "check.inc"
        SERVICE 33h, 000Ch, 0, 00010010b, on_mouse
        mov     si, 1111h
        mov     di, 2222h
        mov     bp, 3333h
        SERVICE 16h, 0000h, 4444h, 5555h, 6666h
        CHECK   si, 1111h
        CHECK   di, 2222h
        CHECK   bp, 3333h
        CHECK   bx, 4444h
        CHECK   cx, 5555h
        CHECK   dx, 6666h
        CHECK   [next], events + 2 * 8
        CHECK   [events], 02h
        CHECK   [events + 2], 1
        CHECK   [events + 4], 80
        CHECK   [events + 6], 40
        CHECK   [events + 8], 10h
        CHECK   [events + 10], 0
        CHECK   [events + 12], 632
        CHECK   [events + 14], 192
        SERVICE 33h, 0005h, 0
        CHECK   bx, 1
        CHECK   cx, 80
        SERVICE 33h, 0014h, 0, 0, 0
        CHECK   cx, 00010010b
        CHECK   dx, on_mouse
        jmp     finish

on_mouse:
        mov     di, [cs:next]
        mov     [cs:di], ax
        mov     [cs:di + 2], bx
        mov     [cs:di + 4], cx
        mov     [cs:di + 6], dx
        add     word [cs:next], 8
        xor     bp, bp
        mov     ds, bp
        mov     es, bp
        retf

next:   dw      events
events: times 32 dw 0
