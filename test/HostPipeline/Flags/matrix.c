// RUN: %like-stock %t %rbc-clang -- -fenable-matrix %s
typedef float square __attribute__((matrix_type(2, 2)));
__attribute__((noinline)) float rarely(float x) {
  float cells[] = {x, 1, 2, 3};
  square m = __builtin_matrix_column_major_load(cells, 2, 2, 2);
  return (m * __builtin_matrix_transpose(m))[0][0];
}
int main(int argc, char **argv) { return argc > 1 && rarely(argc) != 8; }
