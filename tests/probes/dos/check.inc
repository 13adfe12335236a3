; Macros for probes that check themselves. A probe exits with 0 at PASS; a check
; that fails prints its line number (hence `.nolist`) and exits with 1. Checks
; change no register.
        cpu     8086
        org     100h
        jmp     start

; Sets AX, BX, CX and DX, as many as are given, and calls DOS with carry set.
; An argument in quotes stands for the address of that text, ended by a zero.
%macro DOS 1-4.nolist bx, cx, dx
        LOAD    dx, %4
        mov     cx, %3
        mov     bx, %2
        mov     ax, %1
        stc
        int     21h
%endmacro

%macro LOAD 2.nolist
  %ifstr %2
        [section .data]
%%text: db      %2, 0
        __?SECT?__
        mov     %1, %%text
  %else
        mov     %1, %2
  %endif
%endmacro

%macro REQUIRE 1.nolist                 ; a condition code
        j%+1    %%holds
        mov     ax, __?LINE?__
        jmp     failed
%%holds:
%endmacro

%macro EXPECT 2.nolist
        pushf
        cmp     %1, %2
        REQUIRE e
        popf
%endmacro

%macro SUCCEEDS 1-4.nolist bx, cx, dx
        DOS     %1, %2, %3, %4
        REQUIRE nc
%endmacro

%macro FAILS 2-5.nolist bx, cx, dx             ; the error code, then the registers
        DOS     %2, %3, %4, %5
        REQUIRE c
        EXPECT  ax, %1
%endmacro

%macro GIVES 2-5.nolist bx, cx, dx             ; AL, then the registers
        DOS     %2, %3, %4, %5
        EXPECT  al, %1
%endmacro

%macro HOLDS 2+.nolist                  ; an address, then the bytes there
        [section .data]
%%bytes: db     %2
%%end:
        __?SECT?__
        push    si
        push    di
        push    cx
        mov     si, %1
        mov     di, %%bytes
        mov     cx, %%end - %%bytes
        call    compare
        pop     cx
        pop     di
        pop     si
        REQUIRE e
%endmacro

%macro TYPE 1-*.nolist                  ; keys, into the BIOS's buffer
  %rep %0
        mov     ah, 5
        mov     cx, %1
        int     16h
    %rotate 1
  %endrep
%endmacro

%macro MAKE_FILE 2.nolist               ; a name and its text
        SUCCEEDS 3C00h, 0, 0, %1
        xchg    bx, ax
        SUCCEEDS 4000h, bx, %strlen(%2), %2
        SUCCEEDS 3E00h
%endmacro

%macro SHRINK 0.nolist                  ; keeps 64 KiB and frees the rest
        SUCCEEDS 4A00h, 1000h
%endmacro

%macro PASS 0.nolist
        mov     ax, 4C00h
        int     21h
%endmacro

buffer  equ     8000h

compare:
        push    es
        push    cs
        pop     es
        repe    cmpsb
        pop     es
        ret

; Prints through the BIOS, since the probe may have redirected DOS's output.
failed: call    print_number
        mov     ax, 4C01h
        int     21h

print_number:
        xor     dx, dx
        mov     bx, 10
        div     bx
        push    dx
        test    ax, ax
        jz      .digit
        call    print_number
.digit: pop     ax
        add     ax, 0E00h + '0'
        int     10h
        ret

start:
