CFLAGS = -O2 -Werror -MMD

app: main.o hash.o sort.o idle.o
	$(CC) $(CFLAGS) $^ -o $@

-include *.d
