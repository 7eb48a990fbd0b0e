// Opens a merged profile, or says plainly why the file is not one.

#ifndef RBC_STATICPROFILE_PROFILEFILE_H
#define RBC_STATICPROFILE_PROFILEFILE_H

#include "llvm/ProfileData/InstrProfReader.h"

namespace rbc {

/// An error does not name \p Path.
llvm::Expected<std::unique_ptr<llvm::IndexedInstrProfReader>>
openProfile(llvm::StringRef Path);

/// The profile that clang's command line names. Null if there is none, or if it
/// cannot be read.
std::unique_ptr<llvm::IndexedInstrProfReader> openProfileOnCommandLine();

/// The sum of the counts that \p Profile has under \p F's name, if it has any
/// record there.
std::optional<uint64_t> recordedWeight(const llvm::Function &F,
                                       llvm::IndexedInstrProfReader &Profile);

/// Marks the functions of other files that \p Profile has a record for. They
/// were in the program that was trained, so they are taken to exist.
void markLinkedFunctions(llvm::Module &M,
                         llvm::IndexedInstrProfReader &Profile);
void markAsLinked(llvm::Function &F);
bool isMarkedAsLinked(const llvm::GlobalValue &Symbol);

/// The symbol that a record of any kind of profile is for. The record of a
/// static function has the name of its file in front.
llvm::StringRef symbolOfRecord(llvm::StringRef RecordName);

} // namespace rbc

#endif
