// A condition that only the host's simplification finds to be false.
#define NEVER(x) ({ int a[4]; for (int i = 0; i < 4; i++) a[i] = (x) * 2; a[2] & 1; })
