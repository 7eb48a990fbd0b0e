// Opens a merged profile, or says plainly why the file is not one.

#ifndef RBC_STATICPROFILE_PROFILEFILE_H
#define RBC_STATICPROFILE_PROFILEFILE_H

#include "llvm/ProfileData/InstrProfReader.h"

namespace rbc {

/// An error does not name \p Path.
llvm::Expected<std::unique_ptr<llvm::IndexedInstrProfReader>>
openProfile(llvm::StringRef Path);

/// The symbol that a record of any kind of profile is for. The record of a
/// static function has the name of its file in front.
llvm::StringRef symbolOfRecord(llvm::StringRef RecordName);

} // namespace rbc

#endif
