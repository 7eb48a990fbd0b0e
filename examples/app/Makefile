CFLAGS = -O2
CPPFLAGS = -MMD

app: app.o lib.o

app.o lib.o: lib.h

clean:
	rm -f app *.o *.d

.PHONY: clean
-include *.d
