import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Fills two topics with transactions, some of which abort without having written anything, and prints what Kafka's own
 * consumer reads of each. The topics must refuse a message of 10,000 bytes.
 */
public class Transactions {
  static KafkaProducer<String, String> producer(String brokers, String id) {
    var producer =
        new KafkaProducer<>(
            Map.<String, Object>of("bootstrap.servers", brokers, "transactional.id", id, "linger.ms", 0),
            new StringSerializer(),
            new StringSerializer());
    producer.initTransactions();
    return producer;
  }

  static void send(KafkaProducer<String, String> producer, String topic, String id) throws Exception {
    producer.send(new ProducerRecord<>(topic, "{\"id\":\"" + id + "\"}")).get();
  }

  /** The partition joins the transaction before the broker refuses the record, so it gets the abort's marker. */
  static void abortAfterRefusal(KafkaProducer<String, String> producer, String topic) throws Exception {
    try {
      send(producer, topic, "x".repeat(10_000));
      throw new IllegalStateException("The broker took the long record.");
    } catch (ExecutionException refusal) {
      if (!(refusal.getCause() instanceof RecordTooLargeException)) throw refusal;
    }
    producer.abortTransaction();
  }

  static void oneProducer(KafkaProducer<String, String> producer, String topic) throws Exception {
    for (String step : List.of("A", "aborted", "B", "C", "refused", "D")) {
      producer.beginTransaction();
      if (step.equals("refused")) {
        abortAfterRefusal(producer, topic);
        continue;
      }
      send(producer, topic, step);
      if (step.equals("aborted")) producer.abortTransaction();
      else producer.commitTransaction();
    }
  }

  static void interleaved(List<KafkaProducer<String, String>> producers, String topic) throws Exception {
    var random = new Random(1);
    for (var producer : producers) producer.beginTransaction();
    for (int step = 0; step < 90; step++) {
      var producer = producers.get(random.nextInt(producers.size()));
      int action = random.nextInt(6);
      if (action == 0) producer.commitTransaction();
      else if (action == 1) producer.abortTransaction();
      else if (action == 2) abortAfterRefusal(producer, topic);
      else send(producer, topic, "m" + step);
      if (action <= 2) producer.beginTransaction();
    }
    for (var producer : producers) producer.commitTransaction();
  }

  static void printCommitted(String brokers, String topic) {
    var partition = new TopicPartition(topic, 0);
    var read = new ArrayList<String>();
    try (var all = consumer(brokers, "read_uncommitted");
        var committed = consumer(brokers, "read_committed")) {
      long end = all.endOffsets(List.of(partition)).get(partition);
      committed.assign(List.of(partition));
      committed.seek(partition, 0);
      while (committed.position(partition) < end) {
        for (var record : committed.poll(Duration.ofMillis(100))) {
          read.add("[" + record.offset() + "," + record.value() + "]");
        }
      }
    }
    System.out.println(topic + " " + read);
  }

  static KafkaConsumer<String, String> consumer(String brokers, String isolation) {
    return new KafkaConsumer<>(
        Map.of("bootstrap.servers", brokers, "isolation.level", isolation, "fetch.max.wait.ms", 50),
        new StringDeserializer(),
        new StringDeserializer());
  }

  public static void main(String[] args) throws Exception {
    try (var first = producer(args[0], "first");
        var second = producer(args[0], "second");
        var third = producer(args[0], "third")) {
      oneProducer(first, args[1]);
      interleaved(List.of(first, second, third), args[2]);
    }
    printCommitted(args[0], args[1]);
    printCommitted(args[0], args[2]);
  }
}
