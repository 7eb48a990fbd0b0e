project('app', 'c')
executable('app', 'app.c', 'lib.c')
