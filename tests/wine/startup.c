/* What a program of rustc's MSVC target takes from Visual Studio's libraries, beyond what MinGW's have. */
#include <stdlib.h>

int main(int, char **);

/* Rust reads its arguments from Windows. */
void mainCRTStartup(void) { exit(main(0, NULL)); }

void _fpreset(void) {}
int _fltused;
void *type_info_table __asm__("\"??_7type_info@@6B@\"");
__asm__(".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");
