; The text modes: pages, the CRT controller, fonts, and what the adapter reports.
%include "check.inc"
        SERVICE 10h, 0001h
        SERVICE 10h, 0F00h
        CHECK   ax, 2801h
        SERVICE 10h, 0502h
        SERVICE 10h, 0200h, 0200h, 0, 0105h
        SERVICE 10h, 0958h, 021Eh, 1
        mov     ax, 0B800h
        mov     es, ax
        CHECK   [es:1000h + 45 * 2], 1E58h
        OUTPUT  3D4h, 0Ch
        INPUT   3D5h
        CHECK   ax, 08h
        OUTPUT  3D4h, 0Fh
        INPUT   3D5h
        CHECK   ax, 45
        SERVICE 10h, 0601h, 4F00h, 0, 1827h
        CHECK   [es:1000h + 5 * 2], 1E58h
        CHECK   [es:1000h + 24 * 80], 4F20h

        SERVICE 10h, 0007h
        SERVICE 10h, 0941h, 0070h, 1
        mov     ax, 0B000h
        mov     es, ax
        CHECK   [es:0], 7041h

        SERVICE 10h, 1201h, 30h
        SERVICE 10h, 0003h
        SERVICE 10h, 1112h, 0
        SERVICE 10h, 1130h, 0600h, 0, 0
        CHECK   cx, 8
        CHECK   dx, 42
        CHECK   [es:bp + 0DBh * 16 + 14], 0FFFFh
        SERVICE 10h, 1202h, 30h
        SERVICE 10h, 0003h
        SERVICE 10h, 0941h, 0017h, 1
        SERVICE 10h, 0083h              ; keeps the screen
        SERVICE 10h, 0800h, 0
        CHECK   ax, 1741h
        SERVICE 10h, 0003h

        SERVICE 10h, 1003h, 0           ; bright backgrounds, as the attribute controller sees it
        INPUT   3DAh
        OUTPUT  3C0h, 30h
        INPUT   3C1h
        CHECK   ax, 04h
        SERVICE 10h, 1007h, 6
        CHECK   bx, 1406h
        SERVICE 10h, 1A00h
        CHECK   bx, 8
        SERVICE 10h, 1200h, 10h
        CHECK   bx, 3
        push    cs
        pop     es
        mov     di, state
        SERVICE 10h, 1B00h, 0
        CHECK   [state + 5], 80
        CHECK   [state + 22h], 1019h
        CHECK   [state + 27h], 16
        CHECK   [state + 29h], 0208h
        jmp     finish

state:  times 64 db 0
