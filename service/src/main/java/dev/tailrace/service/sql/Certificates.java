package dev.tailrace.service.sql;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;

/** Reads the file that {@code tls-ca} names. */
public final class Certificates {
    /** A store of this type can be read without a password. */
    public static final String STORE_TYPE = "JKS";

    private Certificates() {}

    /** Refuses with an {@link IllegalArgumentException} whose message begins with the setting's name. */
    public static KeyStore load(Path pem) {
        try (InputStream in = Files.newInputStream(pem)) {
            KeyStore store = KeyStore.getInstance(STORE_TYPE);
            store.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("trusted-" + store.size(), certificate);
            }
            if (store.size() == 0) {
                throw new CertificateException(pem + " holds none");
            }
            return store;
        } catch (GeneralSecurityException | IOException unreadable) {
            throw new IllegalArgumentException(
                    "tls-ca must name a readable PEM file of certificates: " + unreadable, unreadable);
        }
    }
}
