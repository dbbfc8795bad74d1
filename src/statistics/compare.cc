#include "statistics/compare.h"

#include <algorithm>
#include <cmath>

namespace tensorproto::statistics {
namespace {

// The probability of any false alarm in one comparison, which is divided among all tests.
constexpr double kFalseAlarmProbability = 0.001;
constexpr double kTestsPerFeature = 5;

double getCount(const Distribution& distribution) {
  return static_cast<double>(distribution.getTotals().count);
}

// Kish's effective sample size, for records whose weights are the values of `counts`.
double getEffectiveSize(const Distribution& counts) {
  const Moments& moments = counts.getTotals().moments;
  const double squaredMean = moments.getMean() * moments.getMean();
  return getCount(counts) * squaredMean / (squaredMean + moments.getVariance());
}

// The values of one record may be correlated, so a record counts as one observation at most.
double getValueSampleSize(const FeatureAccumulator& feature) {
  double size = getEffectiveSize(feature.getRecordCounts());
  if (feature.isFeatureList)
    size *= getEffectiveSize(feature.valueCounts) / getCount(feature.valueCounts);
  return size;
}

double getNanRate(const Distribution& values) {
  const auto nanCount = static_cast<double>(values.getTotals().nanCount);
  return nanCount / (nanCount + getCount(values));
}

// Returns the Kolmogorov-Smirnov distance: the maximum difference of the cumulative distributions.
double measureRankDistance(const Distribution& a, const Distribution& b) {
  const Histogram histogramA = a.getSketch().createHistogram();
  const Histogram histogramB = b.getSketch().createHistogram();
  double difference = 0;
  double distance = 0;
  for (size_t i = 0, j = 0; i < histogramA.size() && j < histogramB.size();) {
    const uint64_t key = std::min(histogramA[i].key, histogramB[j].key);
    if (histogramA[i].key == key)
      difference += static_cast<double>(histogramA[i++].weight) / getCount(a);
    if (histogramB[j].key == key)
      difference -= static_cast<double>(histogramB[j++].weight) / getCount(b);
    distance = std::max(distance, std::abs(difference));
  }
  return distance - a.getRankError() - b.getRankError();
}

// The relative frequency of one string in each dataset, which is a lower bound.
struct Rates {
  double a = 0;
  double b = 0;
};

std::vector<Rates> listRates(const FeatureAccumulator& a, const FeatureAccumulator& b) {
  std::vector<Rates> rates;
  const auto addCounts = [&](uint64_t countA, uint64_t countB) {
    rates.push_back({.a = static_cast<double>(countA) / getCount(a.values),
                     .b = static_cast<double>(countB) / getCount(b.values)});
  };
  for (const auto& entry : a.strings.getEntries()) {
    addCounts(entry.count, b.strings.findCount(a.strings, entry));
  }
  for (const auto& entry : b.strings.getEntries()) {
    if (a.strings.findCount(b.strings, entry) == 0) addCounts(0, entry.count);
  }
  return rates;
}

// An empty sample makes a distance or a bound NaN or infinite, which reports nothing.
class ShiftFinder {
 public:
  ShiftFinder(double threshold, size_t featureCount)
      : threshold_(threshold),
        logInverseProbability_(std::log(2 * kTestsPerFeature * static_cast<double>(featureCount) /
                                        kFalseAlarmProbability)) {}

  void compareFeatures(const FeatureAccumulator& a, double recordCountA,
                       const FeatureAccumulator& b, double recordCountB) {
    feature_ = &a;
    const double presentA = getCount(a.getRecordCounts());
    const double presentB = getCount(b.getRecordCounts());
    compareRates("missingRate", presentA / recordCountA, recordCountA, presentB / recordCountB,
                 recordCountB);
    compareRanks(a.isFeatureList ? "stepCounts" : "valueCounts", a.getRecordCounts(), presentA,
                 b.getRecordCounts(), presentB);
    if (a.isFeatureList) {
      compareRanks("valueCounts", a.valueCounts, getEffectiveSize(a.stepCounts), b.valueCounts,
                   getEffectiveSize(b.stepCounts));
    }
    const double sizeA = getValueSampleSize(a);
    const double sizeB = getValueSampleSize(b);
    const double nanRateA = getNanRate(a.values);
    const double nanRateB = getNanRate(b.values);
    compareRates("nanRate", nanRateA, sizeA, nanRateB, sizeB);
    if (a.kind != dataset::FeatureKind::kBytes) {
      compareRanks("values", a.values, sizeA * (1 - nanRateA), b.values, sizeB * (1 - nanRateB));
      return;
    }
    // Strings whose frequencies differ often differ in length too, which would be a second report.
    if (!addShift("values", measureFrequencyDistance(a, sizeA, b, sizeB), 0)) {
      compareRanks("lengths", a.values, sizeA, b.values, sizeB);
    }
  }

  std::vector<Shift> takeShifts() { return std::move(shifts_); }

 private:
  // The bound of the two-sample Kolmogorov-Smirnov test, which is also that of McDiarmid's
  // inequality for the total variation distance.
  [[nodiscard]] double getNoiseBound(double variance) const {
    return std::sqrt(logInverseProbability_ * variance / 2);
  }

  void compareRanks(std::string_view statistic, const Distribution& a, double sizeA,
                    const Distribution& b, double sizeB) {
    addShift(statistic, measureRankDistance(a, b), getNoiseBound((1 / sizeA) + (1 / sizeB)));
  }

  // Bernstein's inequality is the tighter bound for rates near 0 or 1.
  [[nodiscard]] double getRateNoiseBound(Rates rates, double sizeA, double sizeB) const {
    const double rate = ((rates.a * sizeA) + (rates.b * sizeB)) / (sizeA + sizeB);
    const double variance = (1 / sizeA) + (1 / sizeB);
    const double bound = std::sqrt(2 * logInverseProbability_ * rate * (1 - rate) * variance) +
                         (2 * logInverseProbability_ / (3 * std::min(sizeA, sizeB)));
    return std::min(bound, getNoiseBound(variance));
  }

  void compareRates(std::string_view statistic, double rateA, double sizeA, double rateB,
                    double sizeB) {
    addShift(statistic, std::abs(rateA - rateB),
             getRateNoiseBound({.a = rateA, .b = rateB}, sizeA, sizeB));
  }

  // Returns the larger of two distances, each only if sampling does not explain it: the change in
  // the frequency of one string, and the total variation distance less its expected value.
  [[nodiscard]] double measureFrequencyDistance(const FeatureAccumulator& a, double sizeA,
                                                const FeatureAccumulator& b, double sizeB) const {
    const double errorA = static_cast<double>(a.strings.getCountError()) / getCount(a.values);
    const double errorB = static_cast<double>(b.strings.getCountError()) / getCount(b.values);
    const double weightA = getCount(a.values) / (getCount(a.values) + getCount(b.values));
    const auto poolRates = [weightA](Rates rates) {
      return (rates.a * weightA) + (rates.b * (1 - weightA));
    };
    const double variance = (1 / sizeA) + (1 / sizeB);
    double maxChange = 0;
    double changeSum = 0;
    Rates uncounted{.a = 1, .b = 1};
    for (const Rates& rates : listRates(a, b)) {
      const double change = std::max({0.0, rates.a - rates.b - errorB, rates.b - rates.a - errorA});
      if (change > getRateNoiseBound(rates, sizeA, sizeB)) maxChange = std::max(maxChange, change);
      const double rate = poolRates(rates);
      changeSum += change - std::min(std::sqrt(rate * (1 - rate) * variance), 2 * rate);
      uncounted = {.a = uncounted.a - rates.a, .b = uncounted.b - rates.b};
    }
    // The values that the summaries dropped may all be distinct, which has the most noise.
    changeSum += std::abs(uncounted.a - uncounted.b) - (2 * poolRates(uncounted));
    const double totalVariation = changeSum / 2;
    return totalVariation > getNoiseBound(variance) ? std::max(totalVariation, maxChange)
                                                    : maxChange;
  }

  bool addShift(std::string_view statistic, double distance, double noiseBound) {
    const bool isShifted = distance >= threshold_ && distance > noiseBound;
    if (isShifted) {
      shifts_.push_back(
          {.feature = feature_, .statistic = statistic, .distance = std::min(distance, 1.0)});
    }
    return isShifted;
  }

  double threshold_;
  double logInverseProbability_;
  const FeatureAccumulator* feature_ = nullptr;
  std::vector<Shift> shifts_;
};

}  // namespace

std::vector<Shift> findShifts(const Accumulator& a, Accumulator& b, double threshold) {
  ShiftFinder finder(threshold, a.getFeatures().size());
  for (const auto& feature : a.getFeatures()) {
    const FeatureAccumulator& other = b.getFeature(feature->name, feature->isFeatureList);
    if (feature->kind != other.kind) continue;
    finder.compareFeatures(*feature, static_cast<double>(a.getRecordCount()), other,
                           static_cast<double>(b.getRecordCount()));
  }
  return finder.takeShifts();
}

}  // namespace tensorproto::statistics
