package dev.tailrace.examples.cache;

import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class BoatController {
    private final BoatCache cache;

    BoatController(BoatCache cache) {
        this.cache = cache;
    }

    @GetMapping("/boats/{id}")
    ResponseEntity<Boat> boat(@PathVariable int id) {
        return cache.isReady()
                ? ResponseEntity.of(cache.find(id))
                : ResponseEntity.status(HttpStatus.SERVICE_UNAVAILABLE).build();
    }
}
