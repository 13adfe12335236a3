; Searches: what they report, two at once, and deleting along the way.
%include "check.inc"
OTHER   equ     buffer + 80h
        SUCCEEDS 3900h, 0, 0, "d"
        SUCCEEDS 3B00h, 0, 0, "d"
        MAKE_FILE "a.txt", "12345"
        MAKE_FILE "b.txt", "1"
        MAKE_FILE "c", "1"
        MAKE_FILE "h.txt", "1"
        SUCCEEDS 4301h, 0, 2, "h.txt"
        DOS     1A00h, 0, 0, buffer
        FAILS   18, 4E00h, 0, 0, "*.exe"
        FAILS   18, 4E00h, 0, 0, "none.txt"
        FAILS   3, 4E00h, 0, 0, "none\*.*"
        FAILS   18, 4E00h, 0, 0, "h.*"
        SUCCEEDS 4E00h, 0, 2, "h.*"
        SUCCEEDS 4E00h, 0, 0, "*"
        HOLDS   buffer + 1Eh, "C", 0
        SUCCEEDS 4E00h, 0, 10h, "*.*"
        HOLDS   buffer + 1Eh, ".", 0
        SUCCEEDS 4F00h
        HOLDS   buffer + 1Eh, "..", 0
        EXPECT  byte [buffer + 15h], 10h

        SUCCEEDS 4E00h, 0, 0, "?.t*"
        HOLDS   buffer + 1Ah, 5, 0, 0, 0, "A.TXT", 0
        EXPECT  byte [buffer + 15h], 20h
        SUCCEEDS 4100h, 0, 0, buffer + 1Eh
        DOS     1A00h, 0, 0, OTHER
        SUCCEEDS 4E00h, 0, 0, "*.*"
        HOLDS   OTHER + 1Eh, "B.TXT", 0
        DOS     1A00h, 0, 0, buffer
        SUCCEEDS 4F00h
        HOLDS   buffer + 1Eh, "B.TXT", 0
        FAILS   18, 4F00h
        DOS     1A00h, 0, 0, OTHER
        SUCCEEDS 4F00h
        HOLDS   OTHER + 1Eh, "C", 0
        PASS
