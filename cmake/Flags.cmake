# The flags that give rbc to clang, for the launcher, pkg-config, CMake and rbc-try.
# A path or an option follows those that end in = or -.

set(RBC_FLAG_LOAD -fpass-plugin=)
set(RBC_FLAG_LOAD_IN_LLD --load-pass-plugin=)
# Names a file in the dependency file, so that its change compiles the source again.
set(RBC_FLAG_DEPEND -Xclang=-fdepfile-entry=)
# Unlike -mllvm, these do not reach the assembler, which would refuse the option.
set(RBC_FLAG_BEFORE_OPTION -Xclang=-mllvm)
set(RBC_FLAG_OPTION -Xclang=-rbc-)
# A profile ages, and leaves out files and configure's probes. Under -Werror clang's
# warnings of that would fail the build.
set(RBC_FLAG_OLD_PROFILE -Wno-profile-instr-out-of-date)
set(RBC_FLAG_PARTIAL_PROFILE -Wno-profile-instr-unprofiled)
