#define SECTION .note.GNU-stack
.section SECTION, "", %progbits
