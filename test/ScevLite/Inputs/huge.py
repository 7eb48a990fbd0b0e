"""Writes functions of the shapes that exhaust a recursive analysis."""


def loop(name, body, phis="", last="%i"):
    print(f"define i64 @{name}(i64 %n) {{\nentry:\n br label %loop\nloop:")
    print(" %i = phi i64 [0, %entry], [%next, %loop]", phis, body, sep="\n")
    print(" %next = add i64 %i, 1\n %more = icmp ult i64 %next, %n")
    print(f" br i1 %more, label %loop, label %exit\nexit:\n ret i64 {last}\n}}")


def nest(depth):
    print("define void @deep(ptr %a) {\nh0:\n %i0 = add i64 0, 0\n br label %h1")
    for d in range(1, depth + 1):
        print(f"h{d}:\n %i{d} = phi i64 [%i{d - 1}, %h{d - 1}], [%n{d}, %l{d}]")
        print(f" br label %h{d + 1}")
    print(f"h{depth + 1}:\n %p = getelementptr inbounds i64, ptr %a, i64 %i{depth}")
    print(f" store i64 0, ptr %p\n br label %l{depth}")
    for d in range(depth, 0, -1):
        print(f"l{d}:\n %n{d} = add nsw i64 %i{d}, 1\n %c{d} = icmp slt i64 %n{d}, 9")
        print(f" br i1 %c{d}, label %h{d}, label %l{d - 1}")
    print("l0:\n ret void\n}")


def lines(template, count):
    return "\n".join(template.format(k=k, j=k - 1) for k in range(1, count + 1))


SEED = " %v0 = add i64 %i, %n\n"
loop("long", SEED + lines(" %v{k} = add i64 %v{j}, %i", 20000), last="%v20000")
loop("squares", SEED + lines(" %v{k} = mul i64 %v{j}, %v{j}", 300), last="%v300")
loop(
    "degree",
    SEED + lines(" %w{k} = add i64 %v{k}, %v{j}", 2000),
    lines(" %v{k} = phi i64 [1, %entry], [%w{k}, %loop]", 2000),
    "%v2000",
)
nest(100)
