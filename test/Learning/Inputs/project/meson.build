project('app', 'c')
executable('app', 'main.c', 'hash.c', 'sort.c', 'idle.c')
