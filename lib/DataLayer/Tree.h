// Finds nodes by path and by id.

#ifndef RBC_LIB_DATALAYER_TREE_H
#define RBC_LIB_DATALAYER_TREE_H

#include "CompilerState.h"
#include "llvm/IR/ValueHandle.h"
#include <deque>

namespace rbc::data {

/// A node and the way to it.
struct ResolvedPath {
  Node At = nullptr;
  /// From the root, and through no link. Empty for the root.
  std::string Path;

  /// The last node on the way that has an anchor, and the length of its path.
  llvm::Value *Anchor = nullptr;
  llvm::StringRef AnchorType;
  size_t AnchorEnd = 0;
};

class Tree {
public:
  explicit Tree(CompilerState &S) : S(S) {}

  /// \p Path starts at the root, or at an id: `42/loop2/unroll_factor`. It may
  /// lead through links.
  llvm::Expected<ResolvedPath> find(llvm::StringRef Path);

  /// The same for as long as the node exists, and never that of another.
  uint64_t idOf(const ResolvedPath &P);

private:
  /// What an id stands for: a path from an anchor, or from the root.
  struct Entry {
    llvm::WeakVH Anchor;
    /// Empty for the root.
    llvm::StringRef AnchorType;
    std::string Rest;
    /// What is under /pause lasts for one pause.
    std::optional<uint64_t> Pause;
  };
  using Key = std::tuple<llvm::Value *, llvm::StringRef, std::string>;

  ResolvedPath root();
  llvm::Expected<ResolvedPath> findId(llvm::StringRef Number);
  llvm::Error step(ResolvedPath &From, llvm::StringRef Name);
  bool hasEnded(const Entry &E) const;

  CompilerState &S;
  std::deque<Entry> Entries;
  std::map<Key, uint64_t> Ids;
};

} // namespace rbc::data

#endif
