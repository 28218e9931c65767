// The slot's peer. Prints the least nanoseconds to copy and destroy a std::shared_ptr.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <thread>

int main() {
    const auto shared = std::make_shared<double>(1);
    double least = 1e300;
    // Until a program starts a thread, the C++ library may skip the atomic operations.
    std::thread([&] {
        constexpr int copies = 4096;
        for (int pass = 0; pass < 1000; pass++) {
            const auto start = std::chrono::steady_clock::now();
            for (int i = 0; i < copies; i++) {
                const auto copy = shared;
                asm volatile("" : : "r"(copy.get()) : "memory");
            }
            const std::chrono::duration<double, std::nano> taken =
                std::chrono::steady_clock::now() - start;
            least = std::min(least, taken.count() / copies);
        }
    }).join();
    std::printf("%f\n", least);
}
