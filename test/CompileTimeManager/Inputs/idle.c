#undef main
__attribute__((no_profile_instrument_function)) int main(void) { return 0; }
