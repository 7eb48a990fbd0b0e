// A second program of the project, which training did not build.

unsigned hash(unsigned rounds, int mixes);

unsigned twice(unsigned rounds) { return hash(rounds, 0) + hash(rounds, 1); }

int main(int argc, char **argv) { return argc > 1 ? twice(argc) : 0; }
