; EXEC in its three forms, what a child inherits, and the ways in which it ends.
%include "check.inc"
%macro RUN 2.nolist                     ; the child's label, and its status
        mov     dx, %1
        mov     cx, %1.end - %1
        call    save_child
        mov     bp, sp
        SUCCEEDS 4B00h, block, 0, name
        cmp     sp, bp
        REQUIRE e
        SUCCEEDS 4D00h
        EXPECT  ax, %2
%endmacro

        mov     [block + 4], cs
        mov     [block + 8], cs
        mov     [block + 12], cs
        MAKE_FILE "child.com", `\xC3`
        FAILS   8, 4B00h, block, 0, name
        SHRINK
        FAILS   2, 4B00h, block, 0, "none.com"
        DOS     4800h, 0FFFFh
        mov     [free], bx

        SUCCEEDS 3C00h, 0, 0, "log"
        RUN     writer, 42
        SUCCEEDS 4D00h                  ; the status is given once
        EXPECT  ax, 0
        SUCCEEDS 4200h, 5, 0, 0
        SUCCEEDS 3F00h, 5, 99, buffer
        EXPECT  ax, 3
        HOLDS   buffer, " hi"
        RUN     returner, 0
        RUN     relocated, 7
        RUN     divider, 0100h
        DOS     4800h, 0FFFFh
        EXPECT  bx, [free]
        RUN     resident, 0305h
        int     60h
        EXPECT  ax, 1234h
        DOS     4800h, 0FFFFh
        cmp     bx, [free]
        REQUIRE b

        mov     dx, relocated
        mov     cx, relocated.end - relocated
        call    save_child
        mov     ax, cs
        add     ax, buffer / 16
        mov     [overlay], ax
        mov     [overlay + 2], ax
        inc     ax
        mov     bp, ax
        SUCCEEDS 4B03h, overlay, 0, name
        EXPECT  [buffer + 1], bp

        SUCCEEDS 4B01h, block, 0, name  ; loaded, and started by hand
        DOS     6200h
        mov     es, bx
        add     bx, 10h
        EXPECT  [block + 20], bx
        EXPECT  word [block + 14], 0FEh
        mov     word [es:0Ah], ended
        mov     ss, [block + 16]
        mov     sp, [block + 14]
        pop     ax
        jmp     far [block + 18]
ended:  SUCCEEDS 4D00h
        EXPECT  ax, 7
        DOS     6200h
        mov     ax, cs
        EXPECT  bx, ax

        DOS     2522h, 0, 0, copy_ended ; INT 20h under a copied PSP goes where the copy says
        mov     bp, cs
        add     bp, buffer / 16
        DOS     2600h, 0, 0, bp
        push    bp
        xor     ax, ax
        push    ax
        retf
copy_ended:
        DOS     6200h
        mov     ax, cs
        EXPECT  bx, ax
        PASS

save_child:
        push    cx
        push    dx
        SUCCEEDS 3C00h, 0, 0, name
        xchg    bx, ax
        pop     dx
        pop     cx
        SUCCEEDS 4000h
        SUCCEEDS 3E00h
        ret

; Writes its tail to an inherited handle, closes that, and leaks some memory.
writer: mov     cl, [80h]
        xor     ch, ch
        DOS     4000h, 5, cx, 81h
        DOS     3E00h
        DOS     4A00h, 1000h
        DOS     4800h, 10h
        DOS     4C00h + 42
.end:

returner:
        ret
.end:

divider:
        xor     bl, bl
        div     bl
.end:

resident:
        DOS     2560h, 0, 0, 100h + .handler - resident
        DOS     3105h, 0, 0, 20h
.handler:
        mov     ax, 1234h
        iret
.end:

; An .EXE that finds its exit code through a relocated segment.
relocated:
        dw      "MZ", .end - relocated, 1, 1, 2, 10h, 10h, 2, 100h, 0, 0, 0, 1Ch, 0, 1, 0
.code:  mov     ax, 1
        mov     ds, ax
        mov     al, [0]
        mov     ah, 4Ch
        int     21h
        times 16 - ($ - .code) db 0
        db      7
.end:

name:   db      "child.com", 0
tail:   db      3, " hi", 13
block:  dw      0, tail, 0, 5Ch, 0, 6Ch, 0, 0, 0, 0, 0
overlay: dw     0, 0
free:   dw      0
