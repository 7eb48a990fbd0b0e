extern "C" int puts(const char *);

static int Greeted = puts("hello");
