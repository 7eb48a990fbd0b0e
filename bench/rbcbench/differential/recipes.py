"""How to build and test some of Debian's source packages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Package:
    """Shell commands for a source package. Each runs in its top folder.

    They get $CC, $CXX and their flags, and the folder assets/ as $ASSETS.
    """

    system: str
    needs: tuple[str, ...]
    configure: str
    build: str
    test: str
    # Matches once in the output of `test` for each test that passed.
    passed: str
    # For `bench/run packages`: a training run, and a file with what the probes
    # of `configure` found, which rbc must not change.
    train: str | None = None
    findings: str | None = None


def _make(
    build: str, test: str, passed: str = "^PASS:", configure: str = "true"
) -> Package:
    return Package("make", ("make",), configure, build, test, passed)


def _autotools(options: str = "", test: str = "make check") -> Package:
    return Package(
        "autotools",
        needs=("autoconf", "automake", "libtool", "make", "pkgconf"),
        configure=f"autoreconf --install && ./configure --disable-static {options}",
        build="make",
        test=test,
        passed="^PASS:",
    )


def _cmake(
    options: str = "",
    targets: str = "",
    tests: str = "",
    needs: tuple[str, ...] = (),
    train: str | None = None,
) -> Package:
    return Package(
        "CMake",
        needs=("cmake", "ninja-build", *needs),
        configure=f"cmake -B out -G Ninja {options}",
        build=f"ninja -C out -j1 {targets}",
        test=f"ctest --test-dir out --output-on-failure {tests}",
        passed=r" Passed +[0-9.]+ sec$",
        train=train,
    )


# All its tests for all its targets take an hour to compile.
HIGHWAY_TESTS = ("base_test", "crypto_test", "skeleton_test", "targets_test")

KBUILD = 'make -s CC="$CC" LD=ld.lld-22 HOSTCC=gcc'
KERNEL_OPTIONS = (
    "64BIT PRINTK TTY SERIAL_8250 SERIAL_8250_CONSOLE BLK_DEV_INITRD BINFMT_ELF "
    "CC_OPTIMIZE_FOR_PERFORMANCE KERNEL_GZIP STACKPROTECTOR FORTIFY_SOURCE"
).split()

PACKAGES = {
    "argon2": _make("make", "make test", passed="(PASS|OK)$"),
    "bzip2": _make(
        'make CC="$CC" CFLAGS="$CFLAGS" bzip2', 'make CC="$CC" test', passed="^cmp "
    ),
    "cjson": _cmake("-DENABLE_CJSON_UTILS=ON", train="out/cJSON_test"),
    "double-conversion": _cmake("-DBUILD_TESTING=ON -DBUILD_SHARED_LIBS=ON"),
    "fribidi": Package(
        "Meson",
        needs=("meson", "ninja-build"),
        # With -ansi, its `fprintf` does not compile when fortified.
        configure='CFLAGS="$CFLAGS -U_FORTIFY_SOURCE" meson setup out -Ddocs=false',
        build="ninja -C out -j1",
        test="meson test -C out --no-rebuild --timeout-multiplier 0",
        passed=r" OK +[0-9.]+s$",
        train="out/bin/fribidi test/test_UTF-8_persian.input",
        findings="out/config.h",
    ),
    "highway": _cmake(
        "-DHWY_SYSTEM_GTEST=ON -DHWY_ENABLE_CONTRIB=OFF -DCMAKE_BUILD_TYPE=None "
        "-DCMAKE_CXX_FLAGS=\"$CXXFLAGS -DHWY_DISABLED_TARGETS='(HWY_AVX3|HWY_SSSE3)'\"",
        targets=" ".join(HIGHWAY_TESTS),
        tests="-E NOT_BUILT",
        needs=("libgtest-dev",),
    ),
    "http-parser": _make(
        'make test_fast CFLAGS="$CFLAGS -w"', "./test_fast", passed="okay$"
    ),
    "jansson": Package(
        "autotools",
        needs=("autoconf", "automake", "libtool", "make"),
        configure="autoreconf --install && ./configure",
        build="make check TESTS=",
        test="make check VERBOSE=1 && cat test/run-suites.log",
        passed=r"\.\.\. ok$",
        train="test/bin/json_process test/suites/valid/complex-array",
        findings="jansson_private_config.h",
    ),
    "libatomic-ops": _autotools("--enable-shared"),
    "libb2": _autotools("--enable-fat --disable-native --disable-openmp"),
    "libdeflate": Package(
        "make",
        needs=("make", "zlib1g-dev"),
        configure="true",
        build="make all test_programs",
        test="sh -x scripts/check.sh",
        # Its round trips are pipelines, whose traces mix, so they are not counted.
        passed=r"^\+ \./test_",
        train="./gzip -c NEWS.md | ./gunzip | cmp - NEWS.md",
    ),
    "libgc": _cmake("-Dbuild_tests=ON -DCMAKE_BUILD_TYPE=None"),
    "libmd": _autotools(),
    "libogg": _cmake("-DBUILD_TESTING=ON"),
    "libsecp256k1": _autotools(
        "--disable-benchmark --disable-exhaustive-tests",
        test="SECP256K1_TEST_ITERS=1 make check",
    ),
    "libsodium": _autotools(),
    "libyaml": _cmake("-DBUILD_SHARED_LIBS=ON"),
    "lmdb": _make(
        'make -C libraries/liblmdb CC="$CC" OPT="$CFLAGS"',
        "make -C libraries/liblmdb test",
        passed="^Status of Main DB",
    ),
    "lzo2": _cmake("-DCMAKE_BUILD_TYPE=None"),
    "mimalloc": _cmake("-DMI_BUILD_STATIC=OFF -DMI_BUILD_OBJECT=OFF"),
    # It ships no tests.
    "musl": _make(
        configure="CFLAGS=-fstack-protector ./configure --disable-shared",
        build="make",
        test='clang-22 -O2 -fno-builtin -static -nostdlib -nostdinc -Iinclude '
        '-Iobj/include -Iarch/x86_64 -Iarch/generic "$ASSETS/musl-test.c" '
        "lib/crt1.o lib/crti.o lib/libc.a lib/crtn.o -lgcc && ./a.out",
    ),
    "rhash": _make(
        configure='./configure --cc="$CC" --disable-openssl --disable-gettext',
        build="make",
        test="make test test-lib",
        passed="(Ok|working properly!)$",
    ),
    "tinyxml2": _make("make", "./xmltest", passed=r"^\[pass\]"),
    "xxhash": _make(
        "make DISPATCH=1 xxhsum", "make DISPATCH=1 check", "completed successfully"
    ),
    "zlib": _make("make", "make test", "test OK", configure="./configure"),
    "linux": Package(
        "Kbuild",
        needs=(
            *("bc", "bison", "cpio", "flex", "gcc", "libelf-dev", "make"),
            "qemu-system-x86",
        ),
        configure=f"{KBUILD} tinyconfig && "
        "scripts/config -d CC_OPTIMIZE_FOR_SIZE -d KERNEL_XZ "
        f"-e {' -e '.join(KERNEL_OPTIONS)} && {KBUILD} olddefconfig",
        build=f"{KBUILD} bzImage",
        test='gcc -O2 -static "$ASSETS/linux-init.c" -o rbc-init && '
        "echo rbc-init | cpio -o -H newc >initrd && "
        "timeout 300 qemu-system-x86_64 -nographic -nic none -no-reboot -initrd initrd "
        "-kernel arch/x86/boot/bzImage "
        "-append 'console=ttyS0 panic=-1 rdinit=/rbc-init'",
        passed="^PASS:",
    ),
}

# These run only when named.
SLOW = ("linux",)
