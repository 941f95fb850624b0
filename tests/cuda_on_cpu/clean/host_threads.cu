// flags: -Xcompiler -fopenmp
// Correct ways for one host thread to tell another that its stream's work is done. None may raise an alarm.
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include "expect.cuh"

__global__ void add_one(int* counter) { ++*counter; }

int* counter = nullptr;
int additions = 0;

// Each thread has a stream of its own, and touches the counter on the host too.
void add() {
  ++*counter;
  add_one<<<1, 1, 0, cudaStreamPerThread>>>(counter);
  cudaStreamSynchronize(cudaStreamPerThread);
  additions += 2;
}

template <class Signal, class Wait>
void hand_over(Signal signal, Wait wait) {
  std::thread other{[&] { add(), signal(); }};
  wait(), add();
  other.join();
}

template <class Mutex>
void take_turns() {
  Mutex mutex;
  const auto locked_add = [&] {
    std::scoped_lock lock{mutex};
    add();
  };
  std::thread other{locked_add};
  locked_add();
  other.join();
}

void by_a_condition() {
  std::mutex mutex;
  std::condition_variable changed;
  std::unique_lock lock{mutex};
  for (const bool is_timed : {false, true}) {
    bool is_done = false;
    const auto done = [&] { return is_done; };
    hand_over(
        [&] {
          std::scoped_lock own{mutex};
          is_done = true, changed.notify_one();
        },
        [&] {
          is_timed ? void(changed.wait_for(lock, std::chrono::hours{1}, done)) : changed.wait(lock, done);
        });
  }
}

void by_flags() {
  std::atomic<int> flag = 0;
  hand_over([&] { flag = 1; },
            [&] {
              while (flag != 1) std::this_thread::yield();
            });
  hand_over(
      [&] { std::atomic_thread_fence(std::memory_order_release), flag.store(2, std::memory_order_relaxed); },
      [&] {
        while (flag.load(std::memory_order_relaxed) != 2) std::this_thread::yield();
        std::atomic_thread_fence(std::memory_order_acquire);
      });
  volatile bool is_done = false;
  hand_over([&] { is_done = true; },
            [&] {
              while (!is_done) std::this_thread::yield();
            });
}

void by_the_c_library() {
  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  hand_over([&] { sem_post(&semaphore); }, [&] { sem_wait(&semaphore); });
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, nullptr, 2);
  const auto meet = [&] { pthread_barrier_wait(&barrier); };
  hand_over(meet, meet);
}

void require(bool holds) {
  if (!holds) std::abort();
}

void by_the_system() {
  int ends[2];
  const char sent = 0;
  char received = 0;
  const auto write_a_byte = [&] { require(write(ends[1], &sent, 1) == 1); };
  require(pipe(ends) == 0);
  hand_over(write_a_byte, [&] { require(read(ends[0], &received, 1) == 1); });
  hand_over([&] { close(ends[1]); }, [&] { require(read(ends[0], &received, 1) == 0); });

  require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  hand_over([&] { send(ends[1], &sent, 1, 0); }, [&] { recv(ends[0], &received, 1, 0); });
  pollfd readable{ends[0], POLLIN, 0};
  hand_over(write_a_byte, [&] { poll(&readable, 1, -1); });

  const int event = eventfd(0, 0);
  eventfd_t count = 0;
  hand_over([&] { eventfd_write(event, 1); }, [&] { eventfd_read(event, &count); });

  sigset_t signals;
  sigemptyset(&signals), sigaddset(&signals, SIGUSR1), pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  int signal = 0;
  hand_over([waiter = pthread_self()] { pthread_kill(waiter, SIGUSR1); },
            [&] { sigwait(&signals, &signal); });
}

// Whichever thread comes first writes, and then both read.
__global__ void copy(const int* from, int* to) { *to = *from; }

template <class Initialize>
void once(Initialize initialize) {
  const auto use = [&] { initialize(), copy<<<1, 1, 0, cudaStreamPerThread>>>(counter, unwritten<int>(1)); };
  std::thread other{use};
  use();
  other.join();
  cudaDeviceSynchronize();
}

void by_a_host_function() {
  std::promise<void> done;
  add_one<<<1, 1, 0, cudaStreamPerThread>>>(counter);
  cudaLaunchHostFunc(
      cudaStreamPerThread, [](void* promise) { static_cast<std::promise<void>*>(promise)->set_value(); },
      &done);
  std::thread{[&] { done.get_future().wait(), add(); }}.join();
  cudaDeviceSynchronize();
  ++additions;
}

int main() {
  cudaMallocManaged(&counter, sizeof(int));
  *counter = 0;
  std::async(std::launch::async, add).get();
  take_turns<std::mutex>();
  take_turns<std::shared_mutex>();
  by_a_condition();
  by_flags();
  by_the_c_library();
  by_the_system();
  std::promise<void> done;
  hand_over([&] { done.set_value(); }, [future = done.get_future()] { future.wait(); });
  std::once_flag flag;
  once([&] { std::call_once(flag, add); });
  once([] { [[maybe_unused]] static const bool added = (add(), true); });
  by_a_host_function();

  // The checker sees nothing of how OpenMP orders its threads.
#pragma omp parallel for ordered num_threads(3) schedule(static, 1)
  for (int turn = 0; turn < 6; ++turn) {
#pragma omp ordered
    add();
  }
  add();
  return *counter != additions;
}
