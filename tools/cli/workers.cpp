#include "cli/workers.hpp"

#include <boost/json.hpp>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include "base/errors.hpp"
#include "terminal/fields.hpp"
#include "terminal/progress.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;

json::value error_result(const std::string& message, bool bad_input = false) {
  return {{"error", message}, {"bad_input", bad_input}};
}

json::value attempt(const Workers::Work& work, Workers::Progress& progress) {
  try {
    return work(progress);
  } catch (const InputError& error) {
    return error_result(error.what(), true);
  } catch (const std::exception& error) {
    return error_result(error.what());
  }
}

}  // namespace

Workers::Workers(std::size_t jobs)
    : progress_(
          std::static_pointer_cast<Progress>(platforms::shared_pages(jobs * sizeof(Progress)))),
      results_(jobs) {}

void Workers::start(std::size_t job, const Work& work) {
  children_.try_emplace(job, [&] {
    std::ofstream file(result_path(job));
    file << attempt(work, progress_.get()[job]) << std::flush;
    return file ? 0 : 1;
  });
}

void Workers::poll() {
  for (auto& [job, child] : children_) {
    if (const std::optional<int> status = child.status()) {
      results_[job] = collect(job, *status);
    } else if (interrupted()) {
      child.send(SIGTERM);
    }
  }
  const auto has_ended = [this](const auto& child) { return !results_[child.first].is_null(); };
  if (std::erase_if(children_, has_ended) == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

json::value Workers::collect(std::size_t job, int status) const {
  if (status < 0) {
    return error_result(fmt::format("its process died: {}", strsignal(-status)));
  }
  const json::value written = status == 0 ? sweep::read_json(result_path(job)) : nullptr;
  return written.is_null() ? error_result("cannot write to " + scratch().string()) : written;
}

void Workers::rethrow(std::size_t job, std::string_view context) const {
  if (!has(result(job), "error")) {
    return;
  }
  const std::string message = text(result(job), "/error");
  if (result(job).at("bad_input") == true) {
    throw InputError("{}", message);
  }
  throw std::runtime_error(std::string(context) + message);
}

}  // namespace memgrove::cli
