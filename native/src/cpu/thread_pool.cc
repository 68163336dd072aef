#include "thread_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace gemmlab::cpu {
namespace {

// Waking a sleeping thread takes tens of microseconds. Spinning this long first bridges the gap
// between back-to-back calls, and costs an idle process next to nothing.
constexpr std::chrono::microseconds kSpinTime{500};

// A flag that one thread waits for, first spinning and then asleep.
class Signal {
 public:
  void Raise() {
    {
      // Under the lock, so that it cannot fall between the waiter's last look and its sleep.
      const std::lock_guard lock(mutex_);
      raised_ = true;
    }
    wake_.notify_one();
  }

  // Returns once the flag is raised, and lowers it.
  void Wait() {
    const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
    while (std::chrono::steady_clock::now() < deadline) {
      if (raised_ && raised_.exchange(false)) return;
      // With more threads than cores, the thread that we wait for may need this core.
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return raised_.exchange(false); });
  }

 private:
  std::atomic<bool> raised_{false};
  std::mutex mutex_;
  std::condition_variable wake_;
};

// One ParallelFor. Threads claim tasks as they come, so nobody waits for a worker that is slow to
// wake. Such a worker may arrive after the call has returned: it shares ownership of the job,
// finds no task left, and never touches the body.
class Job {
 public:
  Job(int64_t tasks, const std::function<void(int64_t)>& body)
      : tasks_(tasks), body_(body), unfinished_(tasks) {}

  void RunTasks() {
    for (int64_t task = next_++; task < tasks_; task = next_++) {
      try {
        body_(task);
      } catch (...) {
        if (!failed_.exchange(true)) error_ = std::current_exception();
      }
      if (--unfinished_ == 0) finished_.Raise();
    }
  }

  void WaitUntilFinished() {
    finished_.Wait();
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  const int64_t tasks_;
  const std::function<void(int64_t)>& body_;
  std::atomic<int64_t> next_{0};
  std::atomic<int64_t> unfinished_;
  std::atomic<bool> failed_{false};
  std::exception_ptr error_;
  Signal finished_;
};

// A thread with a mailbox of its own, so that a job wakes only the threads that it wants.
class Worker {
 public:
  Worker() { std::thread(&Worker::Serve, this).detach(); }

  // Replaces any offer not yet taken up. That is safe, as a job's caller can finish it alone.
  void Offer(std::shared_ptr<Job> job) {
    {
      const std::lock_guard lock(mutex_);
      offer_ = std::move(job);
    }
    offered_.Raise();
  }

 private:
  std::shared_ptr<Job> TakeOffer() {
    const std::lock_guard lock(mutex_);
    return std::move(offer_);
  }

  void Serve() {
    for (;;) {
      offered_.Wait();
      if (const auto job = TakeOffer()) job->RunTasks();
    }
  }

  std::mutex mutex_;
  std::shared_ptr<Job> offer_;
  Signal offered_;
};

class Pool {
 public:
  void Offer(const std::shared_ptr<Job>& job, size_t workers) {
    const std::lock_guard lock(mutex_);
    // Reserved first, because a worker must never be destroyed once its thread runs.
    workers_.reserve(workers);
    try {
      while (workers_.size() < workers) workers_.push_back(std::make_unique<Worker>());
    } catch (const std::system_error&) {
      // The system allows no more threads, so those that exist share the tasks.
    }
    for (size_t i = 0; i < std::min(workers, workers_.size()); ++i) workers_[i]->Offer(job);
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace

void ParallelFor(int64_t tasks, int threads, const std::function<void(int64_t task)>& body) {
  const int64_t workers = std::min<int64_t>(tasks, threads) - 1;
  if (workers <= 0) {
    for (int64_t task = 0; task < tasks; ++task) body(task);
    return;
  }
  // Never destroyed: at exit there is nothing to join, and nothing vanishes under a worker.
  static Pool* const pool = new Pool;
  const auto job = std::make_shared<Job>(tasks, body);
  pool->Offer(job, static_cast<size_t>(workers));
  job->RunTasks();
  job->WaitUntilFinished();
}

}  // namespace gemmlab::cpu
