#include <string.h>

void copy_name(char *to, const char *from) {
  strcpy(to, from);
}
