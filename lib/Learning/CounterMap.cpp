// The text is three lines and then one for each function, all without control
// characters, which the profile runtime keeps for itself:
//
//   rbc counters 1
//   UNIT
//   COMPILED-WITH
//   SYMBOL SHAPE COVERAGE SHARED INSTRUCTIONS {FROM TO COUNTER INDEX+1 COST}

#include "rbc/Learning/CounterMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace rbc;

constexpr StringLiteral FirstLine = "rbc counters 1";
constexpr unsigned FunctionFields = 5, ArcFields = 5;
/// Bounds the memory that a damaged map can ask for.
constexpr unsigned MaxNumber = 1 << 24;

size_t CounterMap::numCounters() const {
  size_t Count = 0;
  for (const Function &F : Functions)
    Count += count_if(F.Arcs, std::mem_fn(&Arc::HasCounter));
  return Count;
}

std::string CounterMap::text() const {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << FirstLine << '\n' << Unit << '\n' << CompiledWith;
  for (const Function &F : Functions) {
    OS << '\n'
       << F.Symbol << ' ' << F.Shape << ' ' << F.Counted << ' ' << F.IsShared
       << ' ' << F.Instructions;
    for (const Arc &A : F.Arcs)
      OS << ' ' << A.From << ' ' << A.To << ' ' << A.HasCounter << ' '
         << A.Index + 1 << ' ' << A.Cost;
  }
  return Text;
}

static std::optional<CounterMap::Function> parseFunction(StringRef Line) {
  SmallVector<StringRef> Words;
  Line.split(Words, ' ');
  CounterMap::Function F;
  if (Words.size() < FunctionFields ||
      (Words.size() - FunctionFields) % ArcFields ||
      !to_integer(Words[1], F.Shape, 10))
    return std::nullopt;
  SmallVector<unsigned> N(Words.size());
  for (size_t I : seq<size_t>(2, Words.size()))
    if (!to_integer(Words[I], N[I], 10) || N[I] > MaxNumber)
      return std::nullopt;
  if (N[2] > CounterMap::Nothing)
    return std::nullopt;

  F.Symbol = Words[0];
  F.Counted = CounterMap::Coverage(N[2]);
  F.IsShared = N[3];
  F.Instructions = N[4];
  for (size_t I = FunctionFields; I < N.size(); I += ArcFields)
    F.Arcs.push_back({N[I], N[I + 1], N[I + 2] != 0, N[I + 3] - 1, N[I + 4]});
  return F;
}

std::optional<CounterMap> CounterMap::parse(StringRef Text) {
  SmallVector<StringRef> Lines;
  Text.split(Lines, '\n');
  CounterMap Map;
  if (Lines.size() < 3 || Lines[0] != FirstLine ||
      !to_integer(Lines[2], Map.CompiledWith, 10))
    return std::nullopt;
  Map.Unit = Lines[1];
  for (StringRef Line : drop_begin(Lines, 3)) {
    std::optional<Function> F = parseFunction(Line);
    if (!F)
      return std::nullopt;
    Map.Functions.push_back(std::move(*F));
  }
  return Map;
}
