// Goes through a subtree. Each walker stops with an error once its stream holds
// more than a reply may.

#ifndef RBC_LIB_DATALAYER_WALKERS_H
#define RBC_LIB_DATALAYER_WALKERS_H

#include "Tree.h"

namespace rbc::data {

/// A record is an object and a vector an array. A link is `{"$ref": PATH}`.
llvm::Error writeJSON(const Node &Top, llvm::raw_ostream &OS);

/// A node is an element that is named for its type.
llvm::Error writeXML(const Node &Top, llvm::StringRef Name,
                     llvm::raw_ostream &OS);

/// A JSON array with the path and type of each node. However the links run,
/// no node comes twice.
llvm::Error writeWalk(Tree &Whole, const ResolvedPath &Top, bool FollowLinks,
                      llvm::raw_ostream &OS);

} // namespace rbc::data

#endif
