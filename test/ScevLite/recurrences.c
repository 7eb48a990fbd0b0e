// RUN: clang -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -emit-llvm -S %s -o %t.ll
// RUN: %opt -passes='sroa,early-cse,print<scev-lite>' -disable-output %t.ll 2>&1 | FileCheck %s

int more(void);
void use(long);

// CHECK-LABEL: function paper_affine
// CHECK: %i.0 = phi
// CHECK-NEXT: -->  {0,+,7}<%do.body>
// CHECK: %a.0 = phi
// CHECK-NEXT: -->  {2,+,2}<%while.cond> {{.*}}Closed form: 2 + 2*C(%while.cond,1){{$}}
void paper_affine(void) {
  int i = 0, s = 7, a = 2;
  do
    i = i + s;
  while (more());
  while (more())
    a += 2;
}

// CHECK-LABEL: function paper_polynomial
// CHECK: %a.0 = phi
// CHECK-NEXT: -->  {3,+,4,+,5}<%for.cond> {{.*}}Exits: 268 {{.*}}3 + 4*C(%for.cond,1) + 5*C(%for.cond,2)
int paper_polynomial(void) {
  int a = 3, step = 4;
  for (int i = 0; i < 10; i++) {
    a += step;
    step += 5;
  }
  return a;
}

// CHECK-LABEL: function geometric
// CHECK-DAG: -->  {1,*,3}<%while.cond>
// CHECK-DAG: -->  {7,+,29,*,5}<%while.cond>
// CHECK-DAG: -->  {%bits,/u,4}<%while.cond>
void geometric(unsigned bits) {
  unsigned power = 1, random = 7;
  while (more()) {
    power *= 3;
    random = random * 5 + 1;
    bits >>= 2;
  }
}

// CHECK-LABEL: function nested
// CHECK-DAG: -->  {0,+,0,+,1}<%for.cond>
// CHECK-DAG: -->  {{[{][{]}}0,+,0,+,1}<%for.cond>,+,1}<%for.cond1>
// CHECK-DAG: -->  {{[{][{]}}%p,+,(4 * %n)}<%for.cond>,+,4}<%for.cond1>
void nested(int *p, long n) {
  long k = 0;
  for (long i = 0; i < 100; i++)
    for (long j = 0; j < i; j++)
      p[i * n + j] = k++;
}

// CHECK-LABEL: function casts
// CHECK: = sext i32 %i.0
// CHECK-NEXT: -->  {(sext i32 %from to i64),+,1}<%while.cond>
// CHECK: = zext i8 %wraps.0
// CHECK-NEXT: -->  (zext i8 {0,+,1}<%while.cond> to i64)
// CHECK: = zext i8 %fits.0
// CHECK-NEXT: -->  {0,+,1}<%for.cond> U: [0,201)
void casts(int from) {
  int i = from;
  unsigned char wraps = 0;
  while (more()) {
    use(i++);
    use(wraps++);
  }
  for (unsigned char fits = 0; fits < 200; fits++)
    use(fits);
}

// CHECK-LABEL: function dont_solve_mixers
// CHECK-NOT: ,+,
void dont_solve_mixers(unsigned x, unsigned a, unsigned b) {
  while (more()) {
    x += x * x;
    a += b;
    b += a;
  }
}

// CHECK-LABEL: function meet
// CHECK-DAG: -->  {0,+,2}<%while.cond>
// CHECK-DAG: -->  %bounded.0 U: [0,-2147483648){{.*}}Step: [1,3] Monotonic: strictly increasing
// CHECK-DAG: -->  %falling.0 {{.*}}Step: [-1,0] Monotonic: decreasing
void meet(void) {
  int same = 0, bounded = 0, falling = 0;
  while (more())
    if (more()) {
      same += 2;
      bounded += 3;
    } else {
      use(++same);
      same++;
      bounded++;
      falling--;
    }
}

// CHECK-LABEL: function changed_only_to_leave
// CHECK-DAG: -->  {0,+,1}<%while.cond>
// CHECK-DAG: -->  wrap(%status,0)<%while.cond>
int changed_only_to_leave(int status) {
  int at = 0;
  while (more()) {
    int next = more();
    use(status);
    if ((status = next) != 0)
      break;
    at++;
  }
  return at;
}

// CHECK-LABEL: function wrap_around
// CHECK-DAG: -->  wrap(%n,{0,+,1}<%for.cond>)<%for.cond>
// CHECK-DAG: -->  wrap(1,0)<%for.cond>
void wrap_around(int n) {
  for (int i = 0, previous = n, first = 1; i < n; previous = i++, first = 0)
    use(previous + first);
}

// CHECK-LABEL: function periodic
// CHECK-DAG: -->  periodic(%a,%b)<%while.cond>
// CHECK-DAG: -->  periodic(1,-1)<%while.cond>
// CHECK-DAG: -->  periodic(0,1,2)<%while.cond>
// CHECK-DAG: -->  (zext i6 {0,+,1}<%while.cond> to i32)
void periodic(int a, int b) {
  int sign = 1, ring = 0, slot = 0;
  while (more()) {
    int kept = a;
    a = b;
    b = kept;
    sign = -sign;
    ring = (ring + 1) % 3;
    slot = (slot + 1) & 63;
  }
}
