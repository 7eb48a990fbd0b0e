// Learns from a table of samples (clusters, a classifier, a smoothed image), or
// solves systems made from it (Cholesky, conjugate gradients, a wave equation).
//
// Usage: numeric learn|solve FILE ROWS COLUMNS
#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

// Each column of Samples is one sample.
static VectorXf cluster(const MatrixXf &Samples, Index Clusters) {
  MatrixXf Centres = Samples.leftCols(Clusters);
  VectorXf Labels(Samples.cols());
  for (int Round = 0; Round < 300; ++Round) {
    MatrixXf Sums = Centres;
    VectorXf Sizes = VectorXf::Ones(Clusters);
    for (Index I = 0; I < Samples.cols(); ++I) {
      Index Best;
      (Centres.colwise() - Samples.col(I)).colwise().squaredNorm().minCoeff(&Best);
      Sums.col(Best) += Samples.col(I);
      Sizes[Best] += 1;
      Labels[I] = Best % 2;
    }
    Centres = Sums * Sizes.cwiseInverse().asDiagonal();
  }
  return Labels;
}

static void classify(const MatrixXf &Samples, const VectorXf &Labels) {
  VectorXf Weights = VectorXf::Zero(Samples.rows());
  for (int Step = 0; Step < 3500; ++Step) {
    VectorXf Scores = Samples.transpose() * Weights;
    VectorXf Errors = (1 + (-Scores.array()).exp()).inverse() - Labels.array();
    Weights -= Samples * Errors * (0.01f / Samples.cols());
  }
  std::printf("weights %.3f\n", Weights.norm());
}

// Plain loops, which are the compiler's to vectorise.
static void smooth(const MatrixXf &Samples) {
  std::vector<float> Old(Samples.data(), Samples.data() + Samples.size());
  std::vector<float> New = Old;
  size_t Width = Samples.rows();
  for (int Step = 0; Step < 1500; ++Step) {
    for (size_t I = Width; I < Old.size() - Width; ++I)
      New[I] = 0.6f * Old[I] + 0.1f * (Old[I - 1] + Old[I + 1] +
                                       Old[I - Width] + Old[I + Width]);
    Old.swap(New);
  }
  int Bright = 0;
  for (float Value : Old)
    Bright += std::clamp(int(Value * 100), 0, 255);
  std::printf("brightness %d\n", Bright);
}

static void solve(const MatrixXf &Samples) {
  MatrixXf Some = Samples.leftCols(600);
  MatrixXf Gram = Some.transpose() * Some;
  VectorXf Goal = Some.row(0);
  for (int Ridge = 1; Ridge <= 36; ++Ridge) {
    Gram.diagonal().array() += 20;
    VectorXf X = VectorXf::Zero(Goal.size()), Rest = Goal, Direction = Goal;
    for (int Step = 0; Step < 200 && Rest.norm() > 1e-4f; ++Step) {
      VectorXf Image = Gram * Direction;
      float Before = Rest.squaredNorm(), Length = Before / Direction.dot(Image);
      X += Length * Direction;
      Rest -= Length * Image;
      Direction = Rest + Rest.squaredNorm() / Before * Direction;
    }
    VectorXf Direct = Gram.llt().solve(Goal);
    std::printf("ridge %d: %.4f %.4f\n", Ridge, X.norm(), Direct.norm());
  }
  std::vector<double> Height(Samples.data(), Samples.data() + 20000);
  std::vector<double> Speed(Height.size());
  for (int Step = 0; Step < 20000; ++Step) {
    for (size_t I = 1; I + 1 < Height.size(); ++I)
      Speed[I] += 0.2 * (Height[I - 1] - 2 * Height[I] + Height[I + 1]);
    for (size_t I = 0; I < Height.size(); ++I)
      Height[I] += Speed[I];
  }
  std::printf("wave %.4f\n", Height[Height.size() / 2]);
}

int main(int Argc, char **Argv) {
  if (Argc != 5)
    return 1;
  MatrixXf Samples(std::stoi(Argv[4]), std::stoi(Argv[3]));
  std::ifstream In(Argv[2]);
  for (Index I = 0; I < Samples.size(); ++I)
    if (!(In >> Samples(I)))
      return 1;
  if (Argv[1] == std::string("solve")) {
    solve(Samples);
  } else {
    classify(Samples, cluster(Samples, 12));
    smooth(Samples);
  }
}
