// The constants that steer the manager, each with its unit and its origin:
//
//   corpus:   chosen by `bench/run compile` and `bench/run kernels`
//   LLVM:     follows a default of LLVM 22
//   guard:    bounds compile time on machine-made input; `bench/run huge`
//   judged:   a round figure to which the results are not sensitive
//
// The levels' slowdowns are in Levels.cpp, and the fitted costs in
// CostRates.inc. A single pass has its limits at the top of its file. Heat is
// runs of a block, where the average block has 1.

#ifndef RBC_OPTIONS_TUNING_H
#define RBC_OPTIONS_TUNING_H

namespace rbc::tuning {

// Heat.

/// Heat of a function's entry, and the most of any block, if nothing has been
/// counted. Corpus.
inline constexpr double EstimatedHeat = 1;
inline constexpr double MaxEstimatedHeat = 4;
/// The most of a small loop without calls inside another loop. Corpus.
inline constexpr double MaxEstimatedNestHeat = 16;
/// Heat. An estimate claims at least the first, unless it is below the second.
/// Corpus.
inline constexpr double LeastEstimatedHeat = 0.4;
inline constexpr double RareEstimatedHeat = 0.02;
/// A power. Counted heat below 1 is raised to it, since a few heavy tests drown
/// the rest of a profile. Corpus.
inline constexpr double LowHeatExponent = 0.4;
/// Heat that all code is granted in case other input runs it. Corpus.
inline constexpr double UntrainedHeat = 0.002;
/// Factors on that, inside a loop and for a function called from one. Judged.
inline constexpr double LoopFactor = 10;
inline constexpr double CallFactor = 3;
/// A further factor in a small loop without calls, and how many of the loops
/// around that count. Corpus.
inline constexpr double TightLoopFactor = 3;
inline constexpr unsigned MaxExposedDepth = 2;
/// Another, if it may be vectorised and has floating-point arithmetic. Corpus.
inline constexpr double FloatingPointLoopFactor = 3;
/// A factor. A loop may seem to run so much less than was counted, as after
/// unrolling, before its function's heat is corrected. The heat of a call is
/// needed only if its callee loops more than this. Judged.
inline constexpr double MaxUndercount = 4;
/// Counters. A smaller program is taken to be filled up with code that never
/// ran, at so many instructions a counter. Judged.
inline constexpr unsigned MinCounters = 200;
inline constexpr unsigned InstructionsPerCounter = 25;
/// Blocks. The loop passes do little for a larger loop. Judged.
inline constexpr unsigned MaxTightLoopBlocks = 12;
/// Floating-point operations in a block, from which it may be vectorised.
/// Corpus.
inline constexpr unsigned MinVectorisableOperations = 8;

// Levels.

/// Per cent of run time that 1% of a stock job's time must buy under
/// `budget=auto`: with counts, and with an estimate. Corpus.
inline constexpr double MinGainWithProfile = 0.36;
inline constexpr double MinGainWithoutProfile = 1.0;
/// Seconds that a stock job takes to start, and for each instruction in the
/// front end and in the optimiser. Corpus.
inline constexpr double StartUpSeconds = 0.025;
inline constexpr double FrontEndSeconds = 10e-6;
inline constexpr double OptimiserSeconds = 60e-6;
/// A factor: stock's time over level 4's, for the same code. Corpus.
inline constexpr double HostOverLoopLevel = 1.4;
/// The share of the step from level 3 to 4 that level 3 spends on vectorisable
/// code, beyond what it spends on the average. Corpus.
inline constexpr double LightLoopShare = 0.2;
/// Instructions at which optimising each costs three times as much. Guard.
inline constexpr double SuperlinearSize = 16000;
/// Instructions and blocks. A larger function is not optimised on a mere
/// estimate. Guard.
inline constexpr unsigned MaxHandwrittenSize = 30000;
inline constexpr unsigned MaxHandwrittenBlocks = 6000;
/// Deeper nests stop at level 1, and blocks of more instructions at 0. Guard.
inline constexpr unsigned MaxLoopDepth = 20;
inline constexpr unsigned MaxBlockSize = 20000;

// Inlining. Thresholds are in LLVM's inline cost, 5 to an instruction.

/// The threshold for a callee that is about as small as its call. Judged.
inline constexpr int TrivialThreshold = 25;
/// Instructions. Only a smaller callee is tried before its call's heat is
/// known. Judged.
inline constexpr unsigned SmallCalleeSize = 20;
/// The threshold that a hot call earns for each unit of heat under
/// `budget=auto`. Corpus.
inline constexpr double ThresholdPerHeat = 10000;
/// A callee within this factor of its threshold is simplified further, and
/// judged again. Corpus.
inline constexpr double NearMissFactor = 1.7;
/// That factor applies to the threshold plus this much. Judged.
inline constexpr int SlackAllowance = 40;
/// Heat from which a call is worth further passes on its callee. Corpus.
inline constexpr double WarmCallHeat = 0.05;
/// Instructions. A smaller callee's loops may unroll and fold. Judged.
inline constexpr unsigned MaxUnrolledCalleeSize = 120;
/// Instructions. No larger function is simplified in the hope that it is then
/// inlined. Judged.
inline constexpr unsigned NeverInlinedSize = 300;
/// Instructions. Stock may inline a smaller function where rbc did not. LLVM.
inline constexpr unsigned MarginalInlineSize = 60;
/// Instructions. A larger caller takes only trivial callees. Guard.
inline constexpr unsigned MaxCallerSize = 25000;
/// How often one function is searched for calls. LLVM.
inline constexpr unsigned MaxInlineRounds = 5;

// Outlining.

/// A factor on `min-region-size`: the smallest function to outline from.
/// Corpus.
inline constexpr unsigned OutlinedFunctionFactor = 60;
/// Regions of one function; the largest go. Guard.
inline constexpr unsigned MaxHotRegions = 32;
inline constexpr unsigned MaxColdRegions = 256;
/// A factor: the cold code that hot regions must leave behind. Corpus.
inline constexpr unsigned ColdRatio = 8;
/// Instructions that must be saved for each value passed in or out. Corpus.
inline constexpr double CrossingCost = 1.5;
/// Instructions that the call of an outlined region runs. Judged.
inline constexpr double CallOverhead = 30;

// The back end.

/// Seconds that SelectionDAG takes longer than FastISel, for a block and for an
/// instruction. Corpus.
inline constexpr double DAGBlockSeconds = 14e-6;
inline constexpr double DAGInstructionSeconds = 5e-6;
/// The share of a function that FastISel must get, as it slows the rest a
/// little. Corpus.
inline constexpr double LeastFastShare = 0.15;
/// By tier: the share of run time that is lost to the passes that it lacks.
/// Corpus.
inline constexpr double TierLoss[] = {1, 0.2, 0.02, 0};
/// Instructions' time that an ordinary instruction loses to FastISel. Corpus.
inline constexpr double FastISelLoss = 0.12;
/// The same for those that lose more. Judged.
inline constexpr double DivisionLoss = 15, RotationLoss = 2, VectorLoss = 1,
                        SelectOrProductLoss = 0.5;
/// The share of its run time that a function loses in the blocks that
/// SelectionDAG keeps, once FastISel has others. Corpus.
inline constexpr double MixedSelectorLoss = 0.015;

// Legality.

/// Stack slots that the fast register allocator may add to a frame. Judged.
inline constexpr unsigned MaxFastSpillSlots = 16;
/// Instructions of a long block for each value that it spills there. Judged.
inline constexpr unsigned InstructionsPerSpill = 16;
/// Bytes of locals that a function may keep without further passes. Judged.
inline constexpr unsigned MaxUncheckedFrame = 256;
/// Bytes that the host is taken to add to a function's locals. Judged.
inline constexpr unsigned MaxExpectedSpillBytes = 256;
/// Bytes. One such local may overflow a small stack. Judged.
inline constexpr unsigned LargeLocalBytes = 4096;
/// Bytes. One such local may overflow an ordinary thread's stack. Judged.
inline constexpr unsigned HugeLocalBytes = 65536;
/// Locals of over MaxFrameWaste that a function may copy without the host's
/// simplification. Judged.
inline constexpr unsigned MaxUncheckedCopies = 8;
/// Bytes. Stock is not taken to unroll a loop over a larger table. Judged.
inline constexpr unsigned MaxUnrolledTableBytes = 256;
/// Iterations. Nor one that counts higher, even once it is vectorised. Judged.
inline constexpr int MaxUnrolledTrips = 256;
/// Bytes that a frame may waste on locals that could share a slot. Judged.
inline constexpr unsigned MaxFrameWaste = 64;
/// Locals of one function among which rbc shares slots by itself. Judged.
inline constexpr unsigned MaxSharedLocals = 100;
/// Instructions. In a larger function, only calls through pointers are taken to
/// fold into jumps. Judged.
inline constexpr unsigned MaxFoldedCallerSize = 1000;
/// Instructions or blocks past a call in which its return is looked for.
/// Judged.
inline constexpr unsigned MaxTailDistance = 30;
/// Bytes that are copied, and filled, without a call. LLVM.
inline constexpr unsigned MaxInlineCopyBytes = 128;
inline constexpr unsigned MaxInlineFillBytes = 256;
/// Instructions. No larger function is simplified on the chance that its frame
/// shrinks. Corpus.
inline constexpr unsigned MaxOptionalSize = 500;
/// Instructions. A slice of a larger function is tried as a witness first.
/// Stock inlines none so large, not even into its only caller. LLVM.
inline constexpr unsigned MaxUnslicedSize = 3000;
/// Instructions from the front end. Stock optimises a smaller module in about
/// the time that clang takes to start, so StockCheck may run stock's passes
/// too. Corpus.
inline constexpr unsigned MaxCheckedSize = 1000;
/// Bytes of initialised data that such a module may have. Guard.
inline constexpr unsigned MaxCheckedData = 1 << 16;
/// Values. A product that is computed from more, and from no input among them,
/// is taken to fold. Guard.
inline constexpr unsigned MaxSearchedOperands = 256;
/// Uses of a static variable, from which it is not taken for a flag. Guard.
inline constexpr unsigned MaxFlagUses = 32;

// Budgets in per cent.

/// A factor: stock's optimiser time, over the modelled time of level 4 for all
/// of a simplified module. Corpus.
inline constexpr double HostOverModelledLoopLevel = 0.94;

// Budgets in seconds.

/// Seconds of measurement that the cost model's own pace is worth. Judged.
inline constexpr double PriorSeconds = 0.05;
/// A factor. The host's pipeline cannot be steered once it runs. Corpus.
inline constexpr double HostMargin = 1.5;
/// Seconds to set up the back end, write the object and exit. Corpus.
inline constexpr double ClosingSeconds = 0.006;
/// What writing the object adds to the time of its functions, as a share of
/// that, without and with debug information. Corpus.
inline constexpr double ClosingShare = 0.03;
inline constexpr double ClosingShareWithDebugInfo = 0.12;
/// The back end's price is found again when this share of the time that was
/// left has gone. Judged.
inline constexpr double PriceUpdateShare = 0.2;

} // namespace rbc::tuning

#endif
