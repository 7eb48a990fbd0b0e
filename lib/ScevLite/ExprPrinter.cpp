// Prints expressions as LLVM's ScalarEvolution does, where it has a notation.

#include "rbc/ScevLite/Expr.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/InterleavedRange.h"

using namespace llvm;
using namespace rbc;

static StringRef spell(Operation Op) {
  static constexpr StringLiteral Names[] = {
      "+",   "*",  "/u",  "/s",   "urem", "srem", "ashr", "pow",
      "and", "or", "xor", "smax", "smin", "umax", "umin"};
  return Names[unsigned(Op)];
}

void Expr::print(raw_ostream &OS, ModuleSlotTracker &Slots) const {
  auto Show = [&](const Expr *E) {
    return Printable([E, &Slots](raw_ostream &To) { E->print(To, Slots); });
  };
  auto PrintList = [&](StringRef Open, StringRef Between, StringRef Close) {
    OS << Open << interleaved(map_range(Operands, Show), Between) << Close;
  };
  auto PrintCast = [&](StringRef Name) {
    OS << '(' << Name << " i" << unsigned(Operands[0]->Width) << ' '
       << Show(Operands[0]) << " to i" << unsigned(Width) << ')';
  };

  switch (Kind) {
  case ExprKind::Constant:
    if (Width == 1)
      OS << toStringRef(Bits != 0);
    else
      OS << signedBits();
    return;
  case ExprKind::Opaque:
    return Val->printAsOperand(OS, /*PrintType=*/false, Slots);
  case ExprKind::Sum: {
    bool IsSingle = Bits == 0 && Operands.size() == 1;
    OS << (IsSingle ? "" : "(");
    ListSeparator Plus(" + ");
    if (Bits)
      OS << Plus << signedBits();
    // Scaled terms come first.
    for (auto [Part, Times] : zip_equal(Operands, Coefficients))
      if (Times != 1)
        OS << Plus << '(' << SignExtend64(Times, Width) << " * " << Show(Part)
           << ')';
    for (auto [Part, Times] : zip_equal(Operands, Coefficients))
      if (Times == 1)
        OS << Plus << Show(Part);
    OS << (IsSingle ? "" : ")");
    return;
  }
  case ExprKind::Product:
    return PrintList("(", " * ", ")");
  case ExprKind::Truncate:
    return PrintCast("trunc");
  case ExprKind::ZeroExtend:
    return PrintCast("zext");
  case ExprKind::SignExtend:
    return PrintCast("sext");
  case ExprKind::Binary: {
    bool Swap = Op >= Operation::SMax && Operands[1]->isConstant();
    OS << '(' << Show(Operands[Swap]) << ' ' << spell(Op) << ' '
       << Show(Operands[!Swap]) << ')';
    return;
  }
  case ExprKind::ActiveBits:
    return PrintList("activebits(", "", ")");
  case ExprKind::Binomial:
    OS << "C(" << Show(Operands[0]) << ',' << Bits << ')';
    return;
  case ExprKind::Chain: {
    OS << '{';
    const Expr *Link = this;
    for (; Link->Kind == ExprKind::Chain && Link->Scope == Scope;
         Link = Link->step())
      OS << Show(Link->start()) << ',' << spell(Link->Op) << ',';
    OS << Show(Link) << '}';
    break;
  }
  case ExprKind::WrapAround:
    PrintList("wrap(", ",", ")");
    break;
  case ExprKind::Periodic:
    PrintList("periodic(", ",", ")");
    break;
  }
  OS << '<';
  Scope->getHeader()->printAsOperand(OS, /*PrintType=*/false, Slots);
  OS << '>';
}

void Expr::printClosedForm(raw_ostream &OS, ModuleSlotTracker &Slots) const {
  if (!isPolynomial())
    return print(OS, Slots);
  start()->printClosedForm(OS, Slots);
  const Expr *Link = this;
  for (unsigned K = 1; Link->Scope == Scope; ++K) {
    Link = Link->step();
    const Expr *Coefficient = Link->Scope == Scope ? Link->start() : Link;
    bool IsNested = Coefficient->isPolynomial();
    OS << (IsNested ? " + (" : " + ");
    Coefficient->printClosedForm(OS, Slots);
    OS << (IsNested ? ")*C(" : "*C(");
    Scope->getHeader()->printAsOperand(OS, /*PrintType=*/false, Slots);
    OS << ',' << K << ')';
  }
}
